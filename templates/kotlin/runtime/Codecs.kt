package runtime

import java.math.BigDecimal
import java.math.BigInteger
import java.time.Instant
import java.time.LocalDate
import java.time.OffsetDateTime
import java.util.UUID
import kotlin.reflect.KClass

/** The codecs of the types that are spelled where they are used. */
object Codecs {
    @JvmField val JSON: TreeCodec<Any?> = FreeFormCodec

    @JvmField val NOT_NULL: TreeCodec<Any> =
        codec({ FreeFormCodec.read(it) ?: throw invalid("must not be null") }) { FreeFormCodec.write(it, this) }

    @JvmField val NULL: TreeCodec<Nothing?> = codec({ if (it.value == null) null else throw invalid("must be null") }) { nil() }

    @JvmField val BOOLEAN: TreeCodec<Boolean> =
        codec({ it.value as? Boolean ?: throw invalid("must be a boolean") }, Boolean::class) { boolean(it) }

    @JvmField val LONG: TreeCodec<Long> = codec({ signed(it.value) }, Long::class) { long(it) }

    @JvmField val UNSIGNED: TreeCodec<BigInteger> =
        codec({ uint64(exactDecimal(integer(it.value)).toBigInteger()) }) { unsigned(uint64(it)) }

    @JvmField val DOUBLE: TreeCodec<Double> = codec(::double, Double::class) { double(finite(it).toDouble()) }

    @JvmField val DECIMAL: TreeCodec<BigDecimal> = codec({ it.walk.noteDecimal(decimal(it)) }) { decimal(walk.noteDecimal(inRange(it))) }

    @JvmField val STRING: TreeCodec<String> = codec({ unicode(text(it)) }, String::class) { string(it) }

    @JvmField val DATE_TIME: TreeCodec<OffsetDateTime> = codec({ it.respelled(dateTime(it)) }) { string(dateTimeText(it)) }

    @JvmField val DATE: TreeCodec<LocalDate> = codec({ parseDate(text(it)) }) { string(dateText(it)) }

    @JvmField val UUID: TreeCodec<UUID> = codec({ it.respelled(parseUuid(text(it))) }) { string(it.toString()) }

    fun constant(value: String): TreeCodec<String> =
        KnownText(value).let { key -> codec({ only(value, textOf(it.value)) }) { string(key.also { _ -> only(value, it) }) } }

    fun constant(value: Boolean): TreeCodec<Boolean> = codec({ only(value, it.value) }) { boolean(only(value, it)) }

    fun constant(value: Long): TreeCodec<Long> = codec({ only(value, longOf(it.value)) }) { long(only(value, it)) }

    @JvmStatic fun <T> nullable(inner: TreeCodec<T>): TreeCodec<T?> = NullableCodec(inner)

    @JvmStatic fun <T> list(item: TreeCodec<T>): TreeCodec<List<T>> = ListCodec(item)

    @JvmStatic fun <T> map(value: TreeCodec<T>): TreeCodec<Map<String, T>> = MapCodec(value)

    fun <T> checked(
        inner: TreeCodec<T>,
        check: TreeCheck,
    ): TreeCodec<T> = CheckedCodec(inner, check)

    private fun <T> only(
        value: T,
        found: Any?,
    ): T = if (value == found) value else throw invalid("must be ${JsonTree.write(value)}")

    private fun text(input: WireInput): String = textOf(input.value) ?: throw invalid("must be a string")

    private fun dateTime(input: WireInput): OffsetDateTime = (input.value as? Instant)?.let(::inUtc) ?: parseDateTime(text(input))

    private fun integer(value: Any?): Number {
        longOf(value)?.let { return it }
        if (kindOf(value) != JsonKind.INTEGER) throw invalid("must be an integer")
        return numberOf(value) as? BigInteger ?: throw outOfRange("is 2^53 or more, and not spelled as an integer")
    }

    private fun signed(value: Any?): Long = integer(value) as? Long ?: throw outOfRange("does not fit an int64")

    private fun uint64(value: BigInteger): BigInteger = if (value.isUnsignedLong()) value else throw outOfRange("does not fit a uint64")

    private fun double(input: WireInput): Double = exactDouble(numberOf(input.value) ?: throw invalid("must be a number"))

    private fun decimal(input: WireInput): BigDecimal {
        val value = input.fraction()
        if (value is Double && input is TreeInput && input.mayBeRounded) {
            throw outOfRange("may have been rounded: enable the mapper's USE_BIG_DECIMAL_FOR_FLOATS")
        }
        return inRange(value as? BigDecimal ?: shortestDecimal(numberOf(value) ?: throw invalid("must be a number")))
    }
}

internal fun finite(value: Number): Number = numberOf(value) ?: throw invalid("is not a finite number")

internal fun inRange(value: BigDecimal): BigDecimal =
    if (value.precision() < MAX_DIGITS && value.toDouble().isFinite()) value else throw outOfRange("is too large, or has too many digits")

/** Notes that [typed] may be written in another way than it was read. */
internal fun <T : Any> WireInput.respelled(typed: T): T = typed.also { if (walk.watchers > 0) walk.remember(it, value) }

private inline fun <T> codec(
    crossinline reader: (WireInput) -> T,
    plain: KClass<*>? = null,
    crossinline writer: WireOutput<*>.(T) -> Unit,
): TreeCodec<T> =
    object : TreeCodec<T>(plain?.let { ScalarShortcut(it.javaObjectType) }) {
        override fun read(input: WireInput): T = reader(input)

        override fun write(
            value: T,
            output: WireOutput<*>,
        ) = output.writer(value)
    }
