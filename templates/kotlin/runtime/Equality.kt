package runtime

import java.math.BigDecimal

/** Equal for values that JSON Schema calls equal, such as `3` and `3.0`. */
internal fun comparable(
    value: Any?,
    walk: Walk,
): Any? =
    when (val tree = walk.open(value)) {
        null, is String, is Long, is Boolean -> tree
        is Number -> if (tree is BigDecimal && walk.isDecimal(tree)) comparableDecimal(tree) else comparableNumber(tree)
        is Map<*, *> -> walk.inside { tree.mapValues { comparable(it.value, walk) } }
        is List<*> -> walk.inside { tree.map { comparable(it, walk) } }
        else -> textOf(tree) ?: tree
    }

private fun comparableNumber(number: Number): Number? =
    numberOf(number)?.let { if (kindOf(it) == JsonKind.INTEGER) longOf(it) ?: wholeNumber(it) else it } ?: number

/** A decimal equals the integer of 64 bits, or else the double, that is written with its value. */
private fun comparableDecimal(decimal: BigDecimal): Number? {
    val exact = decimal.stripTrailingZeros()
    val double = exact.toSameDouble()
    return when {
        double != null && Math.abs(double) >= PAST_64_BITS -> comparableNumber(double)
        exact.scale() <= 0 && exact.toDouble().isFinite() -> wholeNumber(exact)
        else -> double ?: exact
    }
}

private const val PAST_64_BITS = 1.8446744073709552E19

private fun wholeNumber(number: Number) = numberOf(exactDecimal(number).toBigInteger())

/** A hash set stays quick when hashes collide only if its members are of one comparable class, so each item becomes a text. */
internal fun areDistinct(
    items: List<*>,
    walk: Walk,
): Boolean {
    if (items.size < 2) return true
    val seen = HashSet<Any?>()
    if (items.all { it is String } || items.all { it is Long }) return items.all(seen::add)
    return walk.inside { items.all { item -> seen.add(buildString { spell(comparable(item, walk)) }) } }
}

private fun StringBuilder.spell(tree: Any?): StringBuilder =
    when (tree) {
        is String -> {
            append(tree.length).append('"').append(tree)
        }

        is Map<*, *> -> {
            tree.keys
                .sortedBy { "$it" }
                .fold(append('{')) { text, key -> text.spell(key).spell(tree[key]) }
                .append('}')
        }

        is List<*> -> {
            tree.fold(append('[')) { text, item -> text.spell(item) }.append(']')
        }

        else -> {
            append(tree).append(',')
        }
    }
