package runtime

import java.math.BigDecimal
import java.math.BigInteger
import java.time.Instant
import java.time.LocalDate
import java.time.OffsetDateTime
import java.util.Arrays
import java.util.IdentityHashMap
import java.util.UUID

internal const val MAX_DEPTH = 128

/** The kinds of value in a tree. `3.0` is an integer. */
enum class JsonKind { NULL, BOOLEAN, INTEGER, FRACTION, STRING, ARRAY, OBJECT }

/** The state of one pass over a tree. */
class Walk internal constructor(
    private var depth: Int = 0,
) {
    private var verdicts: IdentityHashMap<Any, MutableMap<TreeCheck, Fault?>>? = null

    internal inline fun <T> inside(block: () -> T): T {
        if (depth >= MAX_DEPTH) throw tooDeep()
        depth++
        try {
            return block()
        } finally {
            depth--
        }
    }

    internal fun verdictsOn(tree: Any): MutableMap<TreeCheck, Fault?> {
        val all = verdicts ?: IdentityHashMap<Any, MutableMap<TreeCheck, Fault?>>().also { verdicts = it }
        return all.getOrPut(tree) { HashMap() }
    }
}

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
        is Int, is Short, is Byte -> (tree as Number).toLong()
        is Double, is Float -> (tree as Number).toDouble().takeIf { it.isFinite() }
        is BigInteger -> if (tree.bitLength() < Long.SIZE_BITS) tree.toLong() else tree
        is BigDecimal -> tree.toDouble().takeIf { it.isFinite() } ?: tree
        else -> null
    }

internal fun exactDecimal(number: Number): BigDecimal =
    when (number) {
        is BigDecimal -> number
        is BigInteger -> BigDecimal(number)
        is Double -> BigDecimal(number)
        else -> BigDecimal.valueOf(number.toLong())
    }

internal fun exactDouble(number: Number): Double {
    val double = number.toDouble()
    if (number is Double || Math.abs(double) < SAFE_INTEGER) return double
    if (double.isFinite() && BigDecimal(double).compareTo(exactDecimal(number)) == 0) return double
    throw outOfRange("does not fit a double")
}

internal const val SAFE_INTEGER = 9007199254740992.0

internal fun BigInteger.isUnsignedLong(): Boolean = signum() >= 0 && bitLength() <= Long.SIZE_BITS

internal fun unicode(text: String): String {
    if (text.any { it.isSurrogate() } && !Charsets.UTF_8.newEncoder().canEncode(text)) throw invalid("is not Unicode text")
    return text
}

internal val byCodePoint = Comparator<String> { a, b -> Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray()) }

internal fun objectOf(tree: Any?): Map<*, *> = tree as? Map<*, *> ?: throw invalid("must be an object")

internal fun arrayIn(tree: Any?): List<*> = tree as? List<*> ?: throw invalid("must be an array")

internal inline fun <T> mapItems(
    items: List<*>,
    walk: Walk,
    read: (Any?) -> T,
): List<T> = walk.inside { items.mapIndexed { index, item -> at(index) { read(item) } } }

/** Reports the least faulty key, so that the error does not depend on the map's order. */
internal inline fun <T> mapEntries(
    entries: Map<*, *>,
    read: (Any?) -> T,
): Map<String, T> {
    if (entries.isEmpty()) return emptyMap()
    val result = LinkedHashMap<String, T>()
    var least: Pair<String, CodecException>? = null
    for ((key, value) in entries) {
        if (key !is String) throw invalid("has a key that is not a string")
        unicode(key)
        if (least != null && byCodePoint.compare(least.first, key) < 0) continue
        try {
            result[key] = read(value)
        } catch (error: CodecException) {
            if (!error.isLocal) throw error
            least = key to error
        }
    }
    return if (least == null) result else throw least.second.under(least.first)
}

/** A copy that holds only what JSON has. With [native], it also takes models, dates and UUIDs. */
internal fun plain(
    value: Any?,
    walk: Walk,
    native: Boolean,
): Any? =
    when {
        value is String -> unicode(value)
        value == null || value is Long || value is Boolean -> value
        native && value is CompositeModel -> value.toTree(walk)
        else -> plainOther(value, walk, native)
    }

/** Apart from [plain], so that the JIT compiler inlines that. Classes are quicker to test than interfaces. */
private fun plainOther(
    value: Any,
    walk: Walk,
    native: Boolean,
): Any? =
    when {
        value is Number -> plainNumber(value)
        value is OffsetDateTime -> dateTimeText(value)
        native && value is UUID -> value.toString()
        native && value is LocalDate -> dateText(value)
        value is Map<*, *> -> walk.inside { mapEntries(value) { plain(it, walk, native) } }
        value is List<*> -> mapItems(value, walk) { plain(it, walk, native) }
        native && value is WireModel -> value.toTree()
        else -> textOf(value) ?: throw invalid("is not a JSON value")
    }

/** Any value that a model can hold, as a plain tree. */
fun treeOf(value: Any?): Any? = plain(value, Walk(), native = true)

private fun plainNumber(value: Number): Number {
    val number = numberOf(value) ?: throw invalid("is not a finite number")
    return if (number is Long || (number is BigInteger && number.isUnsignedLong())) number else exactDouble(number)
}

internal fun isTooDeep(
    tree: Any?,
    depth: Int = 0,
): Boolean {
    val inside = (tree as? Map<*, *>)?.values ?: tree as? List<*> ?: return false
    return depth >= MAX_DEPTH || inside.any { isTooDeep(it, depth + 1) }
}

/** Gives [block] a method of its own, since the JVM limits each to 64 KB. */
fun <T> outOfLine(block: () -> T): T = block()
