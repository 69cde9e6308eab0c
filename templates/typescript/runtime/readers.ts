export * from "./containers.js";
export * from "./records.js";
export type { Reader } from "./run.js";
export * from "./scalars.js";
export { kindOf, own } from "./tree.js";
export * from "./unions.js";
