package runtime

import com.fasterxml.jackson.core.io.NumberOutput
import java.math.BigDecimal
import java.util.concurrent.ConcurrentHashMap

// As in JSON Schema, a check about one kind of value passes every other kind.

/** A regular expression that may match anywhere in a text. */
interface TextPattern {
    fun isFoundIn(text: String): Boolean
}

/** Builds each named check once and on first use, so that checks can refer to themselves. */
class CheckTable {
    private val checks = ConcurrentHashMap<String, TreeCheck>()

    fun named(
        name: String,
        define: () -> TreeCheck,
    ): TreeCheck = checks[name] ?: checks.computeIfAbsent(name) { Remembered(define) }

    /** Without its verdicts, nested unions would take exponential time. */
    private class Remembered(
        define: () -> TreeCheck,
    ) : TreeCheck {
        private val check by lazy(LazyThreadSafetyMode.PUBLICATION, define)

        override fun fault(
            tree: Any?,
            walk: Walk,
        ): Fault? {
            if (tree !is Map<*, *> && tree !is List<*>) return check.fault(tree, walk)
            val verdicts = walk.verdictsOn(tree)
            return if (this in verdicts) verdicts[this] else check.fault(tree, walk).also { verdicts[this] = it }
        }
    }
}

internal inline fun holds(
    crossinline reason: () -> String,
    crossinline test: (Any?, Walk) -> Boolean,
) = TreeCheck { tree, walk -> if (test(tree, walk)) null else Fault(reason()) }

fun hasKind(vararg kinds: JsonKind): TreeCheck =
    holds({ "must be ${kinds.joinToString(" or ").lowercase()}" }) { tree, _ ->
        kindOf(tree) in kinds
    }

fun among(vararg values: Any?): TreeCheck {
    val allowed = values.mapTo(HashSet()) { comparable(it, Walk()) }
    return holds({ "is not one of the allowed values" }) { tree, walk -> comparable(tree, walk) in allowed }
}

private inline fun bound(
    relation: String,
    limit: Number,
    crossinline test: (Int) -> Boolean,
) = holds({ "must be $relation $limit" }) { tree, _ -> numberOf(tree)?.let { test(compare(it, limit)) } ?: true }

private fun compare(
    number: Number,
    limit: Number,
): Int =
    when {
        number is Long && (limit is Int || limit is Long) -> number.compareTo(limit.toLong())
        number is Double && (limit is Int || limit is Double) -> Math.signum(number - limit.toDouble()).toInt()
        else -> exactDecimal(number).compareTo(exactDecimal(limit))
    }

fun minimum(limit: Number): TreeCheck = bound("at least", limit) { it >= 0 }

fun exclusiveMinimum(limit: Number): TreeCheck = bound("more than", limit) { it > 0 }

fun maximum(limit: Number): TreeCheck = bound("at most", limit) { it <= 0 }

fun exclusiveMaximum(limit: Number): TreeCheck = bound("less than", limit) { it < 0 }

/** Divides the shortest decimal spellings, so that 0.15 is a multiple of 0.05. */
fun multipleOf(divisor: Number): TreeCheck =
    holds({ "must be a multiple of $divisor" }) { tree, _ ->
        val number = numberOf(tree)
        number == null || (shortest(number) % shortest(divisor)).signum() == 0
    }

// Double.toString is not always the shortest before JDK 19.
private fun shortest(number: Number) = if (number is Double) BigDecimal(NumberOutput.toString(number, true)) else exactDecimal(number)

private fun length(tree: Any?) = textOf(tree)?.let { it.codePointCount(0, it.length) }

private inline fun atLeast(
    limit: Number,
    unit: String,
    crossinline size: (Any?) -> Int?,
) = holds({ "must have at least $limit $unit" }) { tree, _ -> size(tree)?.let { it >= limit.toDouble() } ?: true }

private inline fun atMost(
    limit: Number,
    unit: String,
    crossinline size: (Any?) -> Int?,
) = holds({ "must have at most $limit $unit" }) { tree, _ -> size(tree)?.let { it <= limit.toDouble() } ?: true }

fun minLength(limit: Number): TreeCheck = atLeast(limit, "characters", ::length)

fun maxLength(limit: Number): TreeCheck = atMost(limit, "characters", ::length)

fun minItems(limit: Number): TreeCheck = atLeast(limit, "items") { (it as? List<*>)?.size }

fun maxItems(limit: Number): TreeCheck = atMost(limit, "items") { (it as? List<*>)?.size }

fun minProperties(limit: Number): TreeCheck = atLeast(limit, "fields") { (it as? Map<*, *>)?.size }

fun maxProperties(limit: Number): TreeCheck = atMost(limit, "fields") { (it as? Map<*, *>)?.size }

fun hasFormat(name: String): TreeCheck =
    holds({ "must be a $name" }) { tree, _ ->
        val text = textOf(tree)
        when {
            text == null -> true
            name == "date" -> isDate(text)
            name == "date-time" -> isDateTime(text)
            else -> isUuid(text)
        }
    }

fun uniqueItems(): TreeCheck =
    holds({ "must not repeat an item" }) { tree, walk -> tree !is List<*> || arrayIn(comparable(tree, walk)).toSet().size == tree.size }

private fun onItems(
    indexes: IntRange,
    check: TreeCheck,
) = TreeCheck { tree, walk ->
    val items = tree as? List<*> ?: return@TreeCheck null
    walk.inside { (indexes.first..minOf(indexes.last, items.lastIndex)).firstNotNullOfOrNull { check.fault(items[it], walk)?.under(it) } }
}

fun item(
    index: Int,
    check: TreeCheck,
): TreeCheck = onItems(index..index, check)

fun itemsFrom(
    start: Int,
    check: TreeCheck,
): TreeCheck = onItems(start..Int.MAX_VALUE, check)

/** A negative [most] is no limit. */
fun contains(
    check: TreeCheck,
    least: Number,
    most: Number,
): TreeCheck =
    holds({ "has too few or too many matching items" }) { tree, walk ->
        val items = tree as? List<*> ?: return@holds true
        val count = walk.inside { items.count { check.fault(it, walk) == null } }
        count >= least.toDouble() && (most.toDouble() < 0 || count <= most.toDouble())
    }

fun required(vararg keys: String): TreeCheck =
    TreeCheck { tree, _ -> if (tree is Map<*, *>) keys.firstOrNull { !tree.containsKey(it) }?.let(Fault("is required")::under) else null }

fun prop(
    key: String,
    check: TreeCheck,
): TreeCheck =
    TreeCheck { tree, walk ->
        if (tree !is Map<*, *> || !tree.containsKey(key)) return@TreeCheck null
        walk.inside { check.fault(tree[key], walk)?.under(key) }
    }

/** Reports the least faulty key, so that the error does not depend on the map's order. */
internal fun onEntries(fault: (String, Any?, Walk) -> Fault?) =
    TreeCheck { tree, walk ->
        val entries = (tree as? Map<*, *>)?.entries ?: return@TreeCheck null
        val faults = walk.inside { entries.mapNotNull { (key, value) -> if (key is String) fault(key, value, walk)?.to(key) else null } }
        faults.minWithOrNull(compareBy(byCodePoint) { it.second })?.run { first.under(second) }
    }

fun propNames(check: TreeCheck): TreeCheck = onEntries { key, _, walk -> check.fault(key, walk) }

fun otherProps(
    keys: Set<String>,
    regexes: Set<TextPattern>,
    check: TreeCheck,
): TreeCheck = onEntries { key, value, walk -> if (key in keys || regexes.any { it.isFoundIn(key) }) null else check.fault(value, walk) }

fun allOf(vararg checks: TreeCheck): TreeCheck = TreeCheck { tree, walk -> checks.firstNotNullOfOrNull { it.fault(tree, walk) } }

fun anyOf(vararg checks: TreeCheck): TreeCheck =
    holds({ if (checks.isEmpty()) "is not allowed" else "matches none of the alternatives" }) { tree, walk ->
        checks.any { it.fault(tree, walk) == null }
    }

fun oneOf(vararg checks: TreeCheck): TreeCheck =
    holds({ "must match exactly one alternative" }) { tree, walk -> checks.count { it.fault(tree, walk) == null } == 1 }

fun noneOf(vararg checks: TreeCheck): TreeCheck =
    holds({ "matches a forbidden shape" }) { tree, walk ->
        checks.none { it.fault(tree, walk) == null }
    }

fun ifElse(
    condition: TreeCheck,
    then: TreeCheck,
    otherwise: TreeCheck,
): TreeCheck = TreeCheck { tree, walk -> (if (condition.fault(tree, walk) == null) then else otherwise).fault(tree, walk) }
