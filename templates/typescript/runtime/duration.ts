import { DecodeError } from "./errors.js";

const DURATION = /* @__PURE__ */ (() => {
  const amount = String.raw`(\d+(?:[.,]\d+)?)`;
  return new RegExp(
    `^([+-])?P(?!$)(?:${amount}W)?(?:${amount}D)?` +
      `(?:T(?!$)(?:${amount}H)?(?:${amount}M)?(?:${amount}S)?)?$`,
  );
})();
const SECONDS = [604_800, 86_400, 3_600, 60, 1];

/**
 * The milliseconds in an ISO 8601 duration, such as `P400DT90.5S` or `-PT90S`.
 * Years and months have no fixed length, so they are an error.
 */
export function parseDuration(text: string): number {
  const match = DURATION.exec(text);
  if (match === null) {
    const reason = "must be an ISO 8601 duration with no years or months";
    throw new DecodeError("invalid", "", reason);
  }
  const total = SECONDS.reduce((sum, seconds, index) => {
    // Scaled as text, because 1.005 * 1000 is not 1005.
    const amount = (match[index + 2] ?? "0").replace(",", ".");
    return sum + Number(`${amount}e3`) * seconds;
  }, 0);
  if (total > Number.MAX_SAFE_INTEGER) {
    throw new DecodeError("range", "", "is too long a duration");
  }
  return match[1] === "-" ? 0 - total : total;
}
