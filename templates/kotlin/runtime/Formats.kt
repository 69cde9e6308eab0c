package runtime

import java.time.Instant
import java.time.LocalDate
import java.time.LocalTime
import java.time.OffsetDateTime
import java.time.YearMonth
import java.time.ZoneOffset
import java.util.UUID

// By hand, since a regular expression or a DateTimeFormatter takes longer than all the rest of a message.

private const val DATE_LENGTH = 10
private const val FRACTION_START = 20
private const val NANO_DIGITS = 9
private const val NANOS_END = FRACTION_START + NANO_DIGITS
private val YEARS = 1..9999
private val TIMESTAMPS = Instant.parse("0001-01-01T00:00:00Z")..Instant.parse("9999-12-31T23:59:59.999999999Z")

/** The number that these characters spell, or -1 unless they are all digits. */
private fun String.digits(
    start: Int,
    count: Int = 2,
): Int {
    var sum = 0
    for (at in start..<start + count) sum = if (this[at] in '0'..'9') sum * 10 + (this[at] - '0') else return -1
    return sum
}

private fun String.hasOnly(
    chars: CharRange,
    start: Int,
    end: Int,
): Boolean {
    for (at in start..<end) if (this[at] !in chars) return false
    return true
}

private fun String.startsWithDate(): Boolean {
    val year = digits(0, 4)
    val month = digits(5)
    return this[4] == '-' && this[7] == '-' && year >= 0 && month in 1..12 && digits(8) in 1..YearMonth.of(year, month).lengthOfMonth()
}

private fun String.hasClockAt(start: Int): Boolean = digits(start) in 0..23 && this[start + 2] == ':' && digits(start + 3) in 0..59

private fun String.isUtc(): Boolean = last() == 'Z' || last() == 'z'

private fun String.zoneStart(): Int = length - if (isUtc()) 1 else 6

private fun dayOf(text: String): LocalDate = inRange(LocalDate.of(text.digits(0, 4), text.digits(5), text.digits(8)))

private fun inRange(date: LocalDate): LocalDate = if (date.year in YEARS) date else throw outsideYears()

private fun outsideYears() = outOfRange("is outside the years 1 to 9999")

internal fun isDate(text: String): Boolean = text.length == DATE_LENGTH && text.startsWithDate()

internal fun isDateTime(text: String): Boolean {
    if (text.length < FRACTION_START || !text.startsWithDate() || text[DATE_LENGTH] !in "Tt") return false
    val zone = text.zoneStart()
    val hasTime = text.hasClockAt(11) && text[16] == ':' && text.digits(17) in 0..60
    val hasFraction = zone > FRACTION_START && text[19] == '.' && text.hasOnly('0'..'9', FRACTION_START, zone)
    return hasTime && (zone == 19 || hasFraction) && (text.isUtc() || (text[zone] in "+-" && text.hasClockAt(zone + 1)))
}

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
    val zone = text.zoneStart()
    val offset = if (text.isUtc()) 0 else text.digits(zone + 1) * 3600 + text.digits(zone + 4) * 60
    val second = text.digits(17)
    if (second == 60) throw outOfRange("is a leap second")
    if (!text.hasOnly('0'..'0', NANOS_END, zone)) throw outOfRange("is finer than a nanosecond")
    if (offset > ZoneOffset.MAX.totalSeconds) throw outOfRange("is offset by more than 18 hours")
    var nano = 0
    for (at in FRACTION_START..<NANOS_END) nano = nano * 10 + if (at < zone) text[at] - '0' else 0
    val time = LocalTime.of(text.digits(11), text.digits(14), second, nano)
    return OffsetDateTime.of(dayOf(text), time, ZoneOffset.ofTotalSeconds(if (text[zone] == '-') -offset else offset))
}

internal fun inUtc(timestamp: Instant): OffsetDateTime =
    if (timestamp in TIMESTAMPS) timestamp.atOffset(ZoneOffset.UTC) else throw outsideYears()

internal fun dateText(date: LocalDate): String = inRange(date).toString()

internal fun dateTimeText(moment: OffsetDateTime): String {
    val date = inRange(moment.toLocalDate())
    if (moment.offset.totalSeconds % 60 != 0) throw outOfRange("has an offset with seconds")
    return buildString(NANOS_END + 6) {
        appendPair("", date.year / 100)
        appendPair("", date.year % 100)
        appendPair("-", date.monthValue)
        appendPair("-", date.dayOfMonth)
        appendPair("T", moment.hour)
        appendPair(":", moment.minute)
        appendPair(":", moment.second)
        if (moment.nano != 0) append('.').append("${moment.nano}".padStart(NANO_DIGITS, '0').trimEnd('0'))
        append(moment.offset.id)
    }
}

private fun StringBuilder.appendPair(
    before: String,
    number: Int,
) = append(before).append('0' + number / 10).append('0' + number % 10)
