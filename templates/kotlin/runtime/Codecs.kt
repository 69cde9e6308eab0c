package runtime

import java.math.BigDecimal
import java.math.BigInteger
import java.time.Instant
import java.time.LocalDate
import java.time.OffsetDateTime
import java.util.UUID

/** The codecs of the types that are spelled where they are used. */
object Codecs {
    @JvmField val JSON: TreeCodec<Any?> = codec { tree, walk -> plain(tree, walk, native = false) }

    @JvmField val NOT_NULL: TreeCodec<Any> = codec { tree, walk -> JSON.read(tree, walk) ?: throw invalid("must not be null") }

    @JvmField val NULL: TreeCodec<Nothing?> = codec { tree, _ -> if (tree == null) null else throw invalid("must be null") }

    @JvmField val BOOLEAN: TreeCodec<Boolean> = codec { tree, _ -> tree as? Boolean ?: throw invalid("must be a boolean") }

    @JvmField val LONG: TreeCodec<Long> = codec { tree, _ -> integer(tree) as? Long ?: throw outOfRange("does not fit an int64") }

    @JvmField val UNSIGNED: TreeCodec<BigInteger> = codec { tree, _ -> unsigned(tree) }

    @JvmField val DOUBLE: TreeCodec<Double> = codec { tree, _ -> exactDouble(numberOf(tree) ?: throw invalid("must be a number")) }

    @JvmField val STRING: TreeCodec<String> = codec { tree, _ -> unicode(text(tree)) }

    @JvmField val DATE_TIME: TreeCodec<OffsetDateTime> = codec { tree, _ -> dateTime(tree) }

    @JvmField val DATE: TreeCodec<LocalDate> = codec { tree, _ -> parseDate(text(tree)) }

    @JvmField val UUID: TreeCodec<UUID> = codec { tree, _ -> parseUuid(text(tree)) }

    fun constant(value: String): TreeCodec<String> = codec { tree, _ -> only(value, textOf(tree)) }

    fun constant(value: Boolean): TreeCodec<Boolean> = codec { tree, _ -> only(value, tree) }

    fun constant(value: Long): TreeCodec<Long> = codec { tree, _ -> only(value, longOf(tree)) }

    @JvmStatic fun <T> nullable(inner: TreeCodec<T>): TreeCodec<T?> = codec { tree, walk -> tree?.let { inner.read(it, walk) } }

    @JvmStatic fun <T> list(item: TreeCodec<T>): TreeCodec<List<T>> =
        codec { tree, walk ->
            mapItems(arrayIn(tree), walk) { item.read(it, walk) }
        }

    @JvmStatic fun <T> map(value: TreeCodec<T>): TreeCodec<Map<String, T>> =
        codec { tree, walk -> walk.inside { mapEntries(objectOf(tree)) { value.read(it, walk) } } }

    fun <T> checked(
        inner: TreeCodec<T>,
        check: TreeCheck,
    ): TreeCodec<T> = codec { tree, walk -> inner.read(tree, walk).also { check.enforce(tree, walk) } }

    private fun <T> only(
        value: T,
        found: Any?,
    ): T = if (value == found) value else throw invalid("must be ${JsonTree.write(value)}")

    private fun text(tree: Any?): String = textOf(tree) ?: throw invalid("must be a string")

    private fun dateTime(tree: Any?): OffsetDateTime = if (tree is Instant) inUtc(tree) else parseDateTime(text(tree))

    private fun integer(tree: Any?): Number {
        longOf(tree)?.let { return it }
        if (kindOf(tree) != JsonKind.INTEGER) throw invalid("must be an integer")
        return tree as? BigInteger ?: throw outOfRange("is past 2^53 and not spelled as an integer")
    }

    private fun unsigned(tree: Any?): BigInteger =
        exactDecimal(integer(tree)).toBigInteger().takeIf { it.isUnsignedLong() } ?: throw outOfRange("does not fit a uint64")
}

/** The integer, unless a Long cannot hold it or a double may have rounded it. */
internal fun longOf(tree: Any?): Long? {
    val number = numberOf(tree)
    if (number !is Double) return number as? Long
    val isRounded = tree is BigDecimal && Math.abs(number) == SAFE_INTEGER && tree.compareTo(BigDecimal(number)) != 0
    return if (number % 1.0 == 0.0 && Math.abs(number) <= SAFE_INTEGER && !isRounded) number.toLong() else null
}

internal inline fun <T> codec(crossinline reader: (Any?, Walk) -> T): TreeCodec<T> =
    object : TreeCodec<T>() {
        override fun read(
            tree: Any?,
            walk: Walk,
        ): T = reader(tree, walk)
    }
