package runtime

import com.fasterxml.jackson.core.io.NumberOutput
import java.math.BigDecimal
import java.math.BigInteger
import java.time.Instant
import java.time.OffsetDateTime
import java.util.Arrays

/** The kinds of value in a tree. `3.0` is an integer. */
enum class JsonKind { NULL, BOOLEAN, INTEGER, FRACTION, STRING, ARRAY, OBJECT }

/** Null for what JSON lacks. */
internal fun kindOf(tree: Any?): JsonKind? =
    when (tree) {
        null -> JsonKind.NULL
        is String, is Instant, is OffsetDateTime -> JsonKind.STRING
        is Boolean -> JsonKind.BOOLEAN
        is Number -> numberOf(tree)?.let { if (it is Double && it % 1.0 != 0.0) JsonKind.FRACTION else JsonKind.INTEGER }
        is Map<*, *> -> JsonKind.OBJECT
        is List<*> -> JsonKind.ARRAY
        else -> null
    }

/** A timestamp is the same as its text. */
internal fun textOf(tree: Any?): String? =
    when (tree) {
        is String -> tree
        is Instant -> dateTimeText(inUtc(tree))
        is OffsetDateTime -> dateTimeText(tree)
        else -> null
    }

/** A Long or a finite Double; a BigInteger or a BigDecimal only past their ranges. */
internal fun numberOf(tree: Any?): Number? =
    when (tree) {
        is Long -> tree
        is Double -> if (tree.isFinite()) tree as Number else null
        is Int, is Short, is Byte -> (tree as Number).toLong()
        is Float -> numberOf(tree.toString().toDouble())
        is BigInteger -> if (tree.bitLength() < Long.SIZE_BITS) tree.toLong() else tree
        is BigDecimal -> if (tree.scale() == 0) numberOf(tree.toBigInteger()) else numberOf(tree.toDouble()) ?: tree
        else -> null
    }

/** The integer, unless a Long cannot hold it or a double may have rounded it. */
internal fun longOf(tree: Any?): Long? {
    val number = numberOf(tree)
    if (number !is Double) return number as? Long
    return if (number % 1.0 == 0.0 && Math.abs(number) < SAFE_INTEGER) number.toLong() else null
}

internal fun exactDecimal(number: Number): BigDecimal =
    when (number) {
        is BigDecimal -> number
        is BigInteger -> BigDecimal(number)
        is Double -> BigDecimal(number)
        else -> BigDecimal.valueOf(number.toLong())
    }

/** A double as the shortest decimal that reads back as it. `Double.toString` is not always that before JDK 19. */
internal fun shortestDecimal(number: Number): BigDecimal =
    if (number is Double) BigDecimal(NumberOutput.toString(number, true)) else exactDecimal(number)

/** The double that is written as this very number, if there is one. */
internal fun BigDecimal.toSameDouble(): Double? = toDouble().takeIf { it.isFinite() && shortestDecimal(it).compareTo(this) == 0 }

internal fun exactDouble(number: Number): Double {
    val double = number.toDouble()
    if (number is Double || Math.abs(double) < SAFE_INTEGER) return double
    if (double.isFinite() && BigDecimal(double).compareTo(exactDecimal(number)) == 0) return double
    throw outOfRange("does not fit a double")
}

internal const val SAFE_INTEGER = 9007199254740992.0

internal fun BigInteger.isUnsignedLong(): Boolean = signum() >= 0 && bitLength() <= Long.SIZE_BITS

internal fun String.hasSurrogate(): Boolean = any { it.isSurrogate() }

internal fun unicode(text: String): String {
    if (text.hasSurrogate() && !Charsets.UTF_8.newEncoder().canEncode(text)) throw invalid("is not Unicode text")
    return text
}

internal fun keyOf(key: Any?): String = key as? String ?: throw invalid("has a key that is not a string")

internal val byCodePoint = Comparator<String> { a, b -> Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray()) }

internal fun objectOf(tree: Any?): Map<*, *> = tree as? Map<*, *> ?: throw invalid("must be an object")

internal fun arrayIn(tree: Any?): List<*> = tree as? List<*> ?: throw invalid("must be an array")

/** Any value that a model can hold, as a plain tree. */
fun treeOf(value: Any?): Any? = TreeOutput().write(Codecs.JSON, value)

internal fun isTooDeep(
    tree: Any?,
    depth: Int = 0,
): Boolean {
    val inside = (tree as? Map<*, *>)?.values ?: tree as? List<*> ?: return false
    return depth >= MAX_DEPTH || inside.any { isTooDeep(it, depth + 1) }
}

/** Gives [block] a method of its own, since the JVM limits each to 64 KB. */
fun <T> outOfLine(block: () -> T): T = block()
