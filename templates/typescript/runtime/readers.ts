export * from "./containers.js";
export * from "./records.js";
export type { Reader } from "./run.js";
export * from "./scalars.js";
export { kindOf, own, type Entries } from "./tree.js";
export * from "./unions.js";
