const DATE = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])$/;
const TIME =
  /^[Tt](?:[01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(?:\.(\d+))?(?:[Zz]|[+-]((?:[01]\d|2[0-3]):[0-5]\d))$/;
const UUID = /^[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}$/;

/** Matches nearly every real date-time, and nothing invalid or out of range. */
export const USUAL_DATE_TIME =
  /^[12]\d\d\d-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|[+-](?:0\d|1[0-7]):[0-5]\d)$/;

export function isDate(text: string): boolean {
  if (!DATE.test(text)) return false;
  const day = Number(text.slice(8));
  if (day <= 28) return true;
  // The calendar repeats every 400 years, and Date misreads the first hundred.
  const year = 2000 + (Number(text.slice(0, 4)) % 400);
  const month = Number(text.slice(5, 7));
  return day <= new Date(Date.UTC(year, month, 0)).getUTCDate();
}

export function isDateTime(text: string): boolean {
  if (USUAL_DATE_TIME.test(text)) return true;
  return isDate(text.slice(0, 10)) && TIME.test(text.slice(10));
}

export function isUuid(text: string): boolean {
  return UUID.test(text);
}

/** Whether every language's native type can hold a valid date-time. */
export function isInRange(text: string): boolean {
  const [, second, fraction = "", offset = ""] =
    TIME.exec(text.slice(10)) ?? [];
  return (
    !text.startsWith("0000") &&
    second !== "60" &&
    !/[1-9]/.test(fraction.slice(9)) &&
    offset <= "18:00"
  );
}
