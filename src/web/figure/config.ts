/** The configuration of a figure, which comes from a `live` block of its page. */

import { type Dataset, type DatasetJson, toDataset } from "../model/dataset.ts";
import type { Parameters } from "../model/quadratic-cost.ts";
import { parseSettings } from "../model/settings.ts";
import { createState, type FigureState } from "../model/state.ts";

/** Setting values, by the keys that a link uses. The value of `data` is a key of `sets`. */
export type SettingValues = Record<string, string>;

/** The JSON that the build makes from a `live` block, in `sitebuild/markdown/`. */
export interface FigureDeclaration {
  name: string;
  views: string[];
  controls: string[];
  /** The initial settings. */
  values: SettingValues;
  /** Each button applies its `values`. The playground lists these as its cases. */
  buttons: { key: string; label: string; values: SettingValues }[];
  /** The data sets that the figure can show, by key. */
  sets: Record<string, DatasetJson & { name: string }>;
  /** The button in the headings: "restart" on the first view, or "save" on each canvas view. */
  headingButton?: "restart" | "save";
}

/** A declaration whose data sets have been converted to typed arrays. */
export interface FigureConfig extends Omit<FigureDeclaration, "sets"> {
  sets: Map<string, Dataset & { name: string }>;
}

export function createConfig(declaration: FigureDeclaration): FigureConfig {
  const sets: FigureConfig["sets"] = new Map();
  for (const [key, json] of Object.entries(declaration.sets)) {
    sets.set(key, { ...toDataset(json), name: json.name });
  }
  return { ...declaration, sets };
}

/** Return the lines that the figure's buttons select on the data set `datasetKey`. */
function getPresetParameters(config: FigureConfig, datasetKey: string): Parameters[] {
  if (!config.controls.includes("buttons")) return [];
  return config.buttons
    .filter(({ values }) => (values.data ?? datasetKey) === datasetKey)
    .flatMap(({ values }) => parseSettings(values).start ?? []);
}

/** Return the state in which the figure opens, with `overrides` replacing its declared values. */
export function createInitialState(
  config: FigureConfig,
  overrides: SettingValues = {},
): FigureState {
  const values = { ...config.values, ...overrides };
  return createState(config.sets.get(values.data)!, {
    ...parseSettings(values),
    components: [...config.views, ...config.controls],
    presetParameters: getPresetParameters(config, values.data),
  });
}
