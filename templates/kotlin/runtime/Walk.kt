package runtime

import java.math.BigDecimal
import java.util.Collections
import java.util.IdentityHashMap

internal const val MAX_DEPTH = 128

/** The state of one pass over a message. If it [isTyped], checks meet models as well as plain trees. */
class Walk internal constructor(
    private var depth: Int = 0,
    private val isTyped: Boolean = false,
    /** No codec will say which fractions are decimals, so each may be one. */
    private val keepsAllDigits: Boolean = false,
) {
    private var views: IdentityHashMap<Any, Any?>? = null
    private var verdicts: IdentityHashMap<Any, MutableMap<TreeCheck, Fault?>>? = null
    private var decimals: MutableSet<BigDecimal>? = null
    private var namedChecks = 0L

    /** How many checks will look inside the value that is being read. */
    internal var watchers = 0

    internal fun enter() {
        if (++depth > MAX_DEPTH) throw tooDeep()
    }

    internal fun leave() {
        depth--
    }

    internal inline fun <T> inside(block: () -> T): T {
        enter()
        return block().also { leave() }
    }

    /** A value as a check sees it: a scalar, or a map or a list whose parts may still be typed. */
    internal fun open(value: Any?): Any? {
        if (!isTyped || value == null || value is String || value is Long || value is Boolean) return value
        views?.get(value)?.let { return it }
        if (value is Double || value is List<*> || value is Map<*, *>) return value
        val view = viewOf(value)
        return if (view === value) value else open(view).also { remember(value, it) }
    }

    /** Checks judge what was read, so they must get [asRead] where [value] would be written in another way. */
    internal fun remember(
        value: Any,
        asRead: Any?,
    ) {
        (views ?: IdentityHashMap<Any, Any?>().also { views = it })[value] = asRead
    }

    /** A tree holds any long fraction as a BigDecimal, so only its codec can say that every digit counts. */
    internal fun noteDecimal(value: BigDecimal): BigDecimal {
        if (value.precision() <= SURE_DIGITS && value.scale() in 0..SURE_DIGITS) return value
        (decimals ?: Collections.newSetFromMap<BigDecimal>(IdentityHashMap()).also { decimals = it }).add(value)
        // A union's guard may have judged it as a double.
        verdicts = null
        return value
    }

    internal fun isDecimal(value: BigDecimal): Boolean = keepsAllDigits || decimals?.contains(value) == true

    /** Runs a named check once for each object or array. Otherwise nested unions would take exponential time. */
    internal fun verdict(
        check: TreeCheck,
        tree: Any?,
    ): Fault? {
        val count = ++namedChecks
        verdicts?.get(tree)?.let { if (check in it) return it[check] }
        val fault = check.fault(tree, this)
        // One that called no other is as quick to repeat as to look up.
        if (namedChecks > count && (tree is List<*> || tree is Map<*, *>)) {
            val all = verdicts ?: IdentityHashMap<Any, MutableMap<TreeCheck, Fault?>>().also { verdicts = it }
            all.getOrPut(tree) { HashMap() }[check] = fault
        }
        return fault
    }
}
