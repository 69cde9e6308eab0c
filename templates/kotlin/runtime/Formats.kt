package runtime

import java.time.Instant
import java.time.LocalDate
import java.time.LocalTime
import java.time.OffsetDateTime
import java.time.YearMonth
import java.time.ZoneOffset
import java.time.format.DateTimeFormatter
import java.util.UUID

private const val DAY = """\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])"""
private const val CLOCK = """(?:[01]\d|2[0-3]):[0-5]\d"""
private const val FRACTION_START = 20
private val DATE = Regex(DAY)
private val DATE_TIME = Regex("""$DAY[Tt]$CLOCK:(?:[0-5]\d|60)(?:\.\d+)?(?:[Zz]|[+-]$CLOCK)""")
private val YEARS = 1..9999
private val TIMESTAMPS = Instant.parse("0001-01-01T00:00:00Z")..Instant.parse("9999-12-31T23:59:59.999999999Z")

private fun String.digits(
    start: Int,
    count: Int,
): Int = Integer.parseInt(this, start, start + count, 10)

private fun dayExists(text: String): Boolean = YearMonth.of(text.digits(0, 4), text.digits(5, 2)).isValidDay(text.digits(8, 2))

private fun dayOf(text: String): LocalDate = inRange(LocalDate.of(text.digits(0, 4), text.digits(5, 2), text.digits(8, 2)))

private fun inRange(date: LocalDate): LocalDate = if (date.year in YEARS) date else throw outsideYears()

private fun outsideYears() = outOfRange("is outside the years 1 to 9999")

internal fun isDate(text: String): Boolean = DATE.matches(text) && dayExists(text)

internal fun isDateTime(text: String): Boolean = DATE_TIME.matches(text) && dayExists(text)

internal fun isUuid(text: String): Boolean =
    text.length == 36 &&
        text.indices.all {
            val char = text[it]
            if (it == 8 || it == 13 || it == 18 || it == 23) char == '-' else char <= 'f' && Character.digit(char, 16) >= 0
        }

internal fun parseUuid(text: String): UUID = if (isUuid(text)) UUID.fromString(text) else throw invalid("must be a UUID")

internal fun parseDate(text: String): LocalDate = if (isDate(text)) dayOf(text) else throw invalid("must be a date")

internal fun parseDateTime(text: String): OffsetDateTime {
    if (!isDateTime(text)) throw invalid("must be a date-time with an offset")
    val isUtc = text.last() in "Zz"
    val zone = text.length - if (isUtc) 1 else 6
    val offset = if (isUtc) 0 else text.digits(zone + 1, 2) * 3600 + text.digits(zone + 4, 2) * 60
    val fraction = if (zone > FRACTION_START) text.substring(FRACTION_START, zone).trimEnd('0') else ""
    val second = text.digits(17, 2)
    if (second == 60) throw outOfRange("is a leap second")
    if (fraction.length > 9) throw outOfRange("is finer than a nanosecond")
    if (offset > ZoneOffset.MAX.totalSeconds) throw outOfRange("is offset by more than 18 hours")
    val time = LocalTime.of(text.digits(11, 2), text.digits(14, 2), second, fraction.padEnd(9, '0').toInt())
    return OffsetDateTime.of(dayOf(text), time, ZoneOffset.ofTotalSeconds(if (text[zone] == '-') -offset else offset))
}

internal fun inUtc(timestamp: Instant): OffsetDateTime =
    if (timestamp in TIMESTAMPS) timestamp.atOffset(ZoneOffset.UTC) else throw outsideYears()

internal fun dateText(date: LocalDate): String = inRange(date).toString()

internal fun dateTimeText(moment: OffsetDateTime): String {
    inRange(moment.toLocalDate())
    if (moment.offset.totalSeconds % 60 != 0) throw outOfRange("has an offset with seconds")
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(moment)
}
