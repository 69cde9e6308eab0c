package runtime

import java.math.BigDecimal
import java.time.Duration

/** Reads and writes the text of a `duration` field. */
object Durations {
    private const val AMOUNT = """(\d{1,30}(?:[.,]\d{1,30})?)"""
    private val SYNTAX = Regex("""([+-])?P(?!$)(?:${AMOUNT}W)?(?:${AMOUNT}D)?(?:T(?!$)(?:${AMOUNT}H)?(?:${AMOUNT}M)?(?:${AMOUNT}S)?)?""")
    private val SECONDS = listOf(604800, 86400, 3600, 60, 1).map(::BigDecimal)

    /** Takes ISO 8601, such as `P400DT90.5S` or `-PT90S`. Years and months have no fixed length, so they are invalid. */
    @JvmStatic
    fun parse(text: String): Duration {
        val parts = SYNTAX.matchEntire(text)?.groupValues ?: throw invalid("must be an ISO 8601 duration without years or months")
        val amounts = parts.drop(2).map { BigDecimal(it.replace(',', '.').ifEmpty { "0" }) }
        val total = amounts.zip(SECONDS, BigDecimal::multiply).reduce(BigDecimal::add)
        val (seconds, fraction) = (if (parts[1] == "-") -total else total).divideAndRemainder(BigDecimal.ONE)
        return try {
            Duration.ofSeconds(seconds.longValueExact(), fraction.movePointRight(9).longValueExact())
        } catch (_: ArithmeticException) {
            throw outOfRange("is too long, or finer than a nanosecond")
        }
    }

    /** Puts the sign first. `Duration.toString` signs each amount, which ISO 8601 does not allow. */
    @JvmStatic
    fun format(duration: Duration): String = if (duration.isNegative) "-${duration.negated()}" else duration.toString()
}
