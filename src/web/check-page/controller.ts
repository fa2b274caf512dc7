/**
 * The state and the buttons of the page that checks a reader's whole program.
 * The program comes only from the reader or from the page's examples, and never from the URL.
 */

import { Draft } from "../editor/draft.ts";
import { ProgressiveInput } from "../editor/progressive-input.ts";
import { getUnsupportedReason } from "../python-runtime/browser-support.ts";
import { formatLoadingStatus } from "../python-runtime/loading-status.ts";
import { type JobEvent, pythonSession } from "../python-runtime/session.ts";
import { AttachmentList, type AttachmentMap } from "./attachments.ts";
import { getElement, ReportView } from "./report-view.ts";
import type { OpenedFile, Report } from "./report.ts";

/** The `data-state` of `.checker`. With "edited", any report on show is about earlier code. */
type CheckerState = "" | "edited" | "busy" | Report["verdict"];

/** What Undo needs in order to take back one fix. */
interface StateBeforeFix {
  code: string;
  attachments: AttachmentMap;
  report: Report;
}

const UNSAVED_TEXT = "This browser cannot save your code. Copy it before you leave the page.";

export class CheckController {
  readonly #root = getElement(".checker");
  readonly #status = getElement(".checker [role=status]");
  readonly #reportView = new ReportView();
  readonly #draft = new Draft("program", "", () => this.#showReplacedCode(true));
  readonly #attachmentList: AttachmentList;
  readonly #input: ProgressiveInput;

  #report?: Report;
  /** One entry for each fix that was applied since the reader's last edit. */
  #undoStack: StateBeforeFix[] = [];
  /** Scripts and notebooks that were just attached. Python decides if one is the program. */
  #candidateFileNames: string[] = [];
  /** Whether the code or the attachments have changed since the latest check started. */
  #hasChangedSinceCheck = false;

  /** `examples` holds the code of each example, in the order of their buttons. */
  constructor(private examples: string[]) {
    this.#attachmentList = new AttachmentList(
      getElement(".checker [type=file]"),
      getElement(".checker-files"),
      {
        onChange: (codeFileNames) => this.#handleAttachmentChange(codeFileNames),
        onError: (message) => this.#status.textContent = message,
      },
    );
    const codeArea = getElement(".checker-code");
    this.#input = new ProgressiveInput(codeArea, this.#draft.code, {
      onChange: (code) => this.#handleEdit(code),
      onRun: () => this.#check(),
      onEscape: () => getButton("check").focus(),
    });
    getElement(".checker textarea").setAttribute("placeholder", "Paste your whole program here.");
    // The editor is large, so a reader who only looks at the page does not download it.
    codeArea.addEventListener("focusin", () => this.#input.loadEditor());
    this.#bindButtons();

    this.#root.inert = false; // Until now, a click would have been lost.
    this.#setState("");
    if (this.#draft.code) this.#showReplacedCode(true);
  }

  #bindButtons(): void {
    getButton("check").onclick = () => this.#check();
    getButton("stop").onclick = () => pythonSession.stop();
    getButton("restore").onclick = () => this.#restorePrevious();
    // These two buttons take each other's position, so a double click could press both.
    getButton("apply").onclick = ({ detail: clickCount }) => {
      if (clickCount < 2) this.#applyFix();
    };
    getButton("undo").onclick = ({ detail: clickCount }) => {
      if (clickCount < 2) this.#undoFix();
    };
    const exampleButtons = document.querySelectorAll<HTMLElement>(".checker-example-bar button");
    exampleButtons.forEach((button, index) => {
      button.onclick = () => this.#openProgram(this.examples[index]);
    });
  }

  get #isBusy(): boolean {
    return this.#root.dataset.state === "busy";
  }

  /** Whether the code is an example, with or without fixes, and so is not the reader's own. */
  get #isExample(): boolean {
    return this.examples.includes(this.#undoStack[0]?.code ?? this.#draft.code);
  }

  #handleEdit(code: string): void {
    this.#candidateFileNames = [];
    this.#markAsChanged(this.#draft.save(code));
    pythonSession.preload();
  }

  #handleAttachmentChange(codeFileNames: string[]): void {
    this.#markAsChanged(true);
    if (codeFileNames.length === 0) return;
    this.#candidateFileNames = codeFileNames;
    this.#check();
  }

  /** Replace the program with `code` and check it. The reader's own code can be restored. */
  #openProgram(code: string, finalStatus = ""): void {
    const wasSaved = this.#isExample ? this.#draft.save(code) : this.#draft.saveAsNewVersion(code);
    this.#showReplacedCode(wasSaved);
    this.#check(finalStatus);
  }

  #restorePrevious(): void {
    if (this.#isBusy) pythonSession.stop();
    this.#showReplacedCode(this.#draft.restorePrevious());
  }

  #applyFix(): void {
    const report = this.#report!;
    const { code, modules } = report.fix!;
    // The reader's own version stays in storage, since the undo stack ends at an edit or a reload.
    const isUserVersion = this.#undoStack.length === 0 && !this.#isExample;
    const { attachments } = this.#attachmentList;
    this.#undoStack.push({ code: this.#draft.code, attachments, report });
    const wasSaved = isUserVersion ? this.#draft.saveAsNewVersion(code) : this.#draft.save(code);
    this.#attachmentList.applyFix(modules);
    this.#showCodeAfterFix();
    this.#check(wasSaved ? "" : UNSAVED_TEXT);
  }

  #undoFix(): void {
    const before = this.#undoStack.pop();
    if (!before) return;
    if (this.#isBusy) pythonSession.stop();
    this.#draft.save(before.code);
    this.#attachmentList.attachments = before.attachments;
    this.#showCodeAfterFix();
    this.#showReport(before.report);
  }

  /** Start a check of the program. `finalStatus` is the status text to show with its report. */
  #check(finalStatus = ""): void {
    if (this.#isBusy && !this.#hasChangedSinceCheck) return;
    const { code } = this.#draft;
    if (!code.trim() && this.#candidateFileNames.length === 0) {
      return this.#setState("", "Paste a program first, or try an example.");
    }
    this.#hasChangedSinceCheck = false;
    const job = {
      task: "diagnose",
      arguments: { code, candidate_file_names: this.#candidateFileNames },
      attachments: this.#attachmentList.getContents(),
    };
    pythonSession.run<Report | OpenedFile>(job, (event) => {
      this.#handleJobEvent(event, finalStatus);
    });
  }

  #handleJobEvent(event: JobEvent<Report | OpenedFile>, finalStatus: string): void {
    switch (event.type) {
      case "downloading":
      case "initializing":
        return this.#setState("busy", formatLoadingStatus(event));
      case "started":
        return this.#setState("busy", "Running your program…");
      case "stopped":
        return this.#setState("edited", "Stopped.");
      case "failed":
        return this.#showReport({
          message: event.reason,
          verdict: "inconclusive",
          needsLocalPython: true,
        });
      case "finished":
        return this.#handleResult(event.result, finalStatus);
    }
  }

  #handleResult(result: Report | OpenedFile, finalStatus: string): void {
    if (this.#hasChangedSinceCheck) {
      return this.#setState("edited", "Your code changed during the check. Check it again.");
    }
    if ("code" in result) {
      this.#attachmentList.remove(result.name);
      return this.#openProgram(result.code, `Opened ${result.name}.`);
    }
    this.#candidateFileNames = [];
    this.#showReport(result, finalStatus);
    this.#root.querySelector(".faulty")?.scrollIntoView({ block: "nearest" });
    getElement(".checker-answer").scrollIntoView({ block: "nearest" });
  }

  #showReport(report: Report, statusText = ""): void {
    this.#report = report;
    const reportBeforeFix = this.#undoStack.at(-1)?.report;
    this.#reportView.show(report, { isExample: this.#isExample, reportBeforeFix });
    this.#input.markFaultyLines(report.faultyLines ?? []);
    this.#setState(report.verdict, statusText);
  }

  #showCodeAfterFix(): void {
    // The button that was pressed may be hidden next, and would then lose the focus.
    getButton("check").focus({ preventScroll: true });
    this.#input.setCode(this.#draft.code);
  }

  /** Show a different program. The report and the figure are about the old one, so they go. */
  #showReplacedCode(wasSaved: boolean): void {
    this.#candidateFileNames = [];
    this.#report = undefined;
    this.#reportView.clear();
    this.#input.setCode(this.#draft.code);
    this.#input.markFaultyLines([]);
    this.#input.loadEditor();
    this.#markAsChanged(wasSaved);
  }

  #markAsChanged(wasSaved: boolean): void {
    this.#hasChangedSinceCheck = true;
    this.#undoStack = [];
    if (!this.#isBusy) this.#setState("edited", wasSaved ? "" : UNSAVED_TEXT);
  }

  /** Set the state, and show the buttons that apply in it. */
  #setState(state: CheckerState, statusText = ""): void {
    this.#root.dataset.state = state;
    const isReportCurrent = state === this.#report?.verdict;
    getButton("stop").hidden = !this.#isBusy;
    getButton("apply").hidden = !(isReportCurrent && this.#report?.fix);
    getButton("undo").hidden = this.#undoStack.length === 0;
    getButton("restore").hidden = this.#draft.previousVersions.length === 0;
    // A browser that cannot run Python says so before any check. After one, the report says so.
    if (!isReportCurrent) statusText ||= getUnsupportedReason() ?? "";
    // A screen reader would announce an unchanged status again.
    if (this.#status.textContent !== statusText) this.#status.textContent = statusText;
  }
}

function getButton(name: string): HTMLButtonElement {
  return getElement(`.checker button[name=${name}]`);
}
