package runtime

import java.math.BigDecimal
import java.math.BigInteger
import java.math.MathContext
import java.time.DateTimeException
import java.time.Instant
import java.time.LocalDateTime
import java.time.ZoneOffset

/** One value in another form. Each function gives null where that would not be exact. */
internal object Casts {
    private const val CLOCK = "(?:[01]\\d|2[0-3]):[0-5]\\d"
    private const val LARGEST_EXPONENT = 400
    private val DATE_TIME = Regex("(\\d{4}-\\d\\d-\\d\\d[Tt]$CLOCK:[0-5]\\d)(?:\\.(\\d+))?([Zz]|[+-]$CLOCK)")
    private val UUID = Regex("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")
    private val INTEGER = Regex("0|-?[1-9]\\d{0,19}")

    /** The years 1 to 9999. */
    private val SECONDS = -62135596800..<253402300800

    fun lowerUuid(value: Any?): String? = textOf(value)?.takeIf(UUID::matches)?.lowercase()

    fun inUtc(value: Any?): String? = instantOf(value)?.let { (seconds, fraction) -> instantText(seconds, fraction) }

    fun toText(value: Any?): String? = integerOf(value)?.toString()

    /** Takes only the one spelling that would come back. */
    fun toInteger(value: Any?): Number? = textOf(value)?.takeIf(INTEGER::matches)?.let { held(it.toBigInteger()) }

    fun toDateTime(
        value: Any?,
        perSecond: Long,
    ): String? {
        val count = integerOf(value) as? Long ?: return null
        val seconds = Math.floorDiv(count, perSecond)
        val fraction = "${perSecond + count.mod(perSecond)}".drop(1).trimEnd('0')
        return if (seconds in SECONDS) instantText(seconds, fraction) else null
    }

    fun toEpoch(
        value: Any?,
        perSecond: Long,
    ): Long? {
        val (seconds, fraction) = instantOf(value) ?: return null
        val digits = "$perSecond".length - 1
        return if (fraction.length > digits) null else seconds * perSecond + "0${fraction.padEnd(digits, '0')}".toLong()
    }

    /** A double counts as its shortest spelling, both going in and coming out. */
    fun scaled(
        value: Any?,
        times: Long,
        over: Long,
    ): Number? {
        val product = decimalOf(value)?.multiply(times.toBigDecimal()) ?: return null
        val exact =
            try {
                product.divide(over.toBigDecimal()).stripTrailingZeros()
            } catch (_: ArithmeticException) {
                return null
            }
        val whole = if (exact.scale() <= 0) held(exact.toBigInteger()) else null
        return whole ?: exact.toString().toDouble().takeIf { decimalOf(it)?.compareTo(exact) == 0 }
    }

    private fun decimalOf(value: Any?): BigDecimal? =
        when (val number = value as? BigDecimal ?: numberOf(value)) {
            null -> null

            // Far past any double, an exponent alone would make a huge integer.
            is BigDecimal -> number.takeIf { Math.abs(it.precision().toLong() - it.scale()) <= LARGEST_EXPONENT }

            is Double -> shortest(number)

            else -> BigDecimal(number.toString())
        }

    /** Java never spells a double with one digit, which matters for the smallest ones. */
    private fun shortest(number: Double): BigDecimal {
        val spelled = shortestDecimal(number)
        return spelled.round(MathContext(1)).takeIf { it.toString().toDouble() == number } ?: spelled
    }

    /** An integer of 64 bits, as a tree holds it. */
    private fun held(number: BigInteger): Number? {
        if (number.bitLength() < Long.SIZE_BITS) return number.toLong()
        return number.takeIf { it.signum() > 0 && it.bitLength() == Long.SIZE_BITS }
    }

    private fun integerOf(value: Any?): Number? =
        when (val number = numberOf(value)) {
            is Long -> number
            is BigInteger -> held(number)
            is Double -> if (number % 1.0 == 0.0 && Math.abs(number) < SAFE_INTEGER) number.toLong() else null
            else -> null
        }

    /** The seconds since 1970, and the digits of their fraction. */
    private fun instantOf(value: Any?): Pair<Long, String>? {
        val (local, fraction, zone) = textOf(value)?.let(DATE_TIME::matchEntire)?.destructured ?: return null
        val moment =
            try {
                LocalDateTime.parse(local.uppercase())
            } catch (_: DateTimeException) {
                return null
            }
        // ZoneOffset stops at 18 hours, and RFC 3339 does not.
        val offset = if (zone.length == 1) 0 else zone.substring(1, 3).toInt() * 3600 + zone.substring(4).toInt() * 60
        val seconds = moment.toEpochSecond(ZoneOffset.UTC) + if (zone[0] == '-') offset else -offset
        return if (moment.year > 0 && seconds in SECONDS) seconds to fraction.trimEnd('0') else null
    }

    private fun instantText(
        seconds: Long,
        fraction: String,
    ): String {
        val text = Instant.ofEpochSecond(seconds).toString()
        return if (fraction.isEmpty()) text else "${text.dropLast(1)}.${fraction}Z"
    }
}
