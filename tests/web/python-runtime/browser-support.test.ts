/** Which browsers are told that they cannot run Python in the page. */

import assert from "node:assert/strict";
import { getUnsupportedReason } from "../../../src/web/python-runtime/browser-support.ts";

const WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko)";
const MAC = "Macintosh; Intel Mac OS X 10_15_7";

function getReason(platform: string, product: string, maxTouchPoints = 5): string | undefined {
  const userAgent = `Mozilla/5.0 (${platform}) ${WEBKIT} ${product} Safari/604.1`;
  return getUnsupportedReason({ userAgent, maxTouchPoints });
}

Deno.test("every browser on iOS 18.0 to 18.5 is unsupported", () => {
  for (const version of ["18_0", "18_3_1", "18_5"]) {
    for (const product of ["Version/18.0 Mobile/15E148", "CriOS/137.0 Mobile/15E148"]) {
      assert.match(getReason(`iPhone; CPU iPhone OS ${version} like Mac OS X`, product)!, /18\.6/);
      assert.match(getReason(`iPad; CPU OS ${version} like Mac OS X`, product)!, /18\.6/);
    }
  }
});

Deno.test("earlier and later versions of iOS are supported", () => {
  for (const version of ["16_4", "17_7_2", "18_6", "18_7_1", "18_10", "26_0"]) {
    assert.equal(getReason(`iPhone; CPU iPhone OS ${version} like Mac OS X`, "Mobile"), undefined);
  }
});

Deno.test("an iPad that identifies as a Mac is judged by its version of Safari", () => {
  assert.match(getReason(MAC, "Version/18.4")!, /iPadOS/);
  assert.equal(getReason(MAC, "Version/18.6"), undefined);
});

Deno.test("Safari 18.4 on a real Mac is supported", () => {
  assert.equal(getReason(MAC, "Version/18.4", 0), undefined);
});
