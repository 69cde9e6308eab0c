package runtime

import java.math.BigDecimal
import java.util.concurrent.ConcurrentHashMap

// As in JSON Schema, a check about one kind of value passes every other kind.

/** Builds each named check once and on first use, so that checks can refer to themselves. */
class CheckTable {
    private val checks = ConcurrentHashMap<String, TreeCheck>()

    fun named(
        name: String,
        define: () -> TreeCheck,
    ): TreeCheck = checks[name] ?: checks.computeIfAbsent(name) { Remembered(define) }

    private class Remembered(
        define: () -> TreeCheck,
    ) : TreeCheck {
        private val check by lazy(LazyThreadSafetyMode.PUBLICATION, define)

        override fun fault(
            tree: Any?,
            walk: Walk,
        ): Fault? = walk.verdict(check, tree)
    }
}

internal inline fun holds(
    crossinline reason: () -> String,
    crossinline test: (Any?, Walk) -> Boolean,
) = TreeCheck { tree, walk -> if (test(tree, walk)) null else Fault(reason()) }

internal inline fun holdsItself(
    crossinline reason: () -> String,
    shortcut: ScalarShortcut? = null,
    crossinline test: (Any?) -> Boolean,
): TreeCheck =
    object : ShallowCheck(shortcut) {
        override fun fault(
            tree: Any?,
            walk: Walk,
        ) = if (test(tree)) null else Fault(reason())
    }

internal fun TreeCheck.faultIn(
    part: Any?,
    walk: Walk,
): Fault? = fault(walk.open(part), walk)

fun hasKind(vararg kinds: JsonKind): TreeCheck =
    object : ShallowCheck(null) {
        override fun fault(
            tree: Any?,
            walk: Walk,
        ) = if (exactKindOf(tree, walk) in kinds) null else Fault("must be ${kinds.joinToString(" or ").lowercase()}")
    }

private fun exactKindOf(
    tree: Any?,
    walk: Walk,
): JsonKind? = if (tree is BigDecimal && walk.isDecimal(tree) && tree.stripTrailingZeros().scale() > 0) JsonKind.FRACTION else kindOf(tree)

fun among(vararg values: Any?): TreeCheck {
    val allowed = values.mapTo(HashSet()) { comparable(it, Walk()) }
    return holds({ "is not one of the allowed values" }) { tree, walk -> comparable(tree, walk) in allowed }
}

private inline fun bound(
    relation: String,
    limit: Number,
    shortcut: ScalarShortcut,
    crossinline test: (Int) -> Boolean,
) = holdsItself({ "must be $relation $limit" }, shortcut) { tree -> exactNumberOf(tree)?.let { test(compare(it, limit)) } ?: true }

private fun exactNumberOf(tree: Any?): Number? = tree as? BigDecimal ?: numberOf(tree)

/** Rounding keeps order, so only equal doubles leave a doubt. */
private fun compare(
    number: Number,
    limit: Number,
): Int {
    val own = number.toDouble()
    val other = limit.toDouble()
    if (own != other) return own.compareTo(other)
    if (number is BigDecimal) return number.compareTo(shortestDecimal(limit))
    return if (Math.abs(own) < SAFE_INTEGER) 0 else exactDecimal(number).compareTo(exactDecimal(limit))
}

fun minimum(limit: Number): TreeCheck = bound("at least", limit, ScalarShortcut(least = limit.toDouble())) { it >= 0 }

fun exclusiveMinimum(limit: Number): TreeCheck = bound("more than", limit, ScalarShortcut(least = Math.nextUp(limit.toDouble()))) { it > 0 }

fun maximum(limit: Number): TreeCheck = bound("at most", limit, ScalarShortcut(most = limit.toDouble())) { it <= 0 }

fun exclusiveMaximum(limit: Number): TreeCheck =
    bound("less than", limit, ScalarShortcut(most = Math.nextDown(limit.toDouble()))) {
        it < 0
    }

/** Divides the shortest decimal spellings, so that 0.15 is a multiple of 0.05. */
fun multipleOf(divisor: Number): TreeCheck {
    val decimal = shortestDecimal(divisor)
    return holdsItself({ "must be a multiple of $divisor" }) { tree ->
        val number = exactNumberOf(tree)?.let(::shortestDecimal)
        // The exponent of a number that is nearly zero could make the division endless.
        number == null || number.signum() == 0 || (number.abs() >= decimal && (number % decimal).signum() == 0)
    }
}

/**
 * Passes a decimal that is written back with its value once it is read as a double.
 * A writer gives the shortest spelling or, below 10^21, perhaps all the digits.
 */
fun fitsDouble(): TreeCheck =
    holdsItself({ "would be rounded as a double" }) { tree ->
        val exact = exactNumberOf(tree)?.let(::shortestDecimal) ?: return@holdsItself true
        val double = exact.toSameDouble() ?: return@holdsItself false
        Math.abs(double) !in SAFE_INTEGER..<1e21 || exact.compareTo(exactDecimal(double)) == 0
    }

private fun length(tree: Any?) = textOf(tree)?.let { it.codePointCount(0, it.length) }

private inline fun atLeast(
    limit: Number,
    unit: String,
    shortcut: ScalarShortcut? = null,
    crossinline size: (Any?) -> Int?,
) = holdsItself({ "must have at least $limit $unit" }, shortcut) { tree -> size(tree)?.let { it >= limit.toDouble() } ?: true }

private inline fun atMost(
    limit: Number,
    unit: String,
    shortcut: ScalarShortcut? = null,
    crossinline size: (Any?) -> Int?,
) = holdsItself({ "must have at most $limit $unit" }, shortcut) { tree -> size(tree)?.let { it <= limit.toDouble() } ?: true }

fun minLength(limit: Number): TreeCheck = atLeast(limit, "characters", ScalarShortcut(shortest = limit.toDouble().toInt()), ::length)

fun maxLength(limit: Number): TreeCheck = atMost(limit, "characters", ScalarShortcut(longest = limit.toDouble().toInt()), ::length)

fun minItems(limit: Number): TreeCheck = atLeast(limit, "items") { (it as? List<*>)?.size }

fun maxItems(limit: Number): TreeCheck = atMost(limit, "items") { (it as? List<*>)?.size }

fun minProperties(limit: Number): TreeCheck = atLeast(limit, "fields") { (it as? Map<*, *>)?.size }

fun maxProperties(limit: Number): TreeCheck = atMost(limit, "fields") { (it as? Map<*, *>)?.size }

fun hasFormat(name: String): TreeCheck =
    holdsItself({ "must be a $name" }) { tree ->
        val text = textOf(tree)
        when {
            text == null -> true
            name == "date" -> isDate(text)
            name == "date-time" -> isDateTime(text)
            else -> isUuid(text)
        }
    }

fun uniqueItems(): TreeCheck = holds({ "must not repeat an item" }) { tree, walk -> tree !is List<*> || areDistinct(tree, walk) }

private fun onItems(
    indexes: IntRange,
    check: TreeCheck,
) = TreeCheck { tree, walk ->
    val items = tree as? List<*> ?: return@TreeCheck null
    walk.inside {
        var fault: Fault? = null
        for ((index, item) in items.withIndex()) {
            if (index >= indexes.first) fault = check.faultIn(item, walk)?.under(index)
            if (fault != null || index == indexes.last) break
        }
        fault
    }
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
        val count = walk.inside { items.count { check.faultIn(it, walk) == null } }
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
        walk.inside { check.faultIn(tree[key], walk)?.under(key) }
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
): TreeCheck = onEntries { key, value, walk -> if (key in keys || regexes.any { it.isFoundIn(key) }) null else check.faultIn(value, walk) }

fun allOf(vararg checks: TreeCheck): TreeCheck {
    val all = TreeCheck { tree, walk -> checks.firstNotNullOfOrNull { it.fault(tree, walk) } }
    var shortcut: ScalarShortcut? = ScalarShortcut()
    for (check in checks) shortcut = (check as? ShallowCheck ?: return all).shortcut?.and(shortcut)
    return object : ShallowCheck(shortcut), TreeCheck by all {}
}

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
