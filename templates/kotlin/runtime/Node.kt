package runtime

import java.util.IdentityHashMap

/** The nearest enclosing step that has one of the [scopes] drops its value instead of refusing. */
class Refusal(
    internal val reason: String,
    internal vararg val scopes: String,
)

/** Where a field moves. Past [keep] keys, an object on the way to [source] is removed if the move empties it. */
class Route(
    internal val source: List<String>,
    internal val target: List<String>,
    internal val keep: Int = 0,
)

fun interface Conversion {
    fun applyTo(node: Node)
}

/** The state of one hop over one message. */
internal class Run(
    val hop: Hop,
    val losses: MutableList<Loss>,
) {
    /** What each [Node.firstOf] gave, by value and place. Without it, nested unions would take exponential time. */
    val choices by lazy(LazyThreadSafetyMode.NONE) { IdentityHashMap<Any?, MutableMap<Any, Pair<Any?, List<Loss>>>>() }
}

/** A place in a message that is being converted. Its value is copied when it is first altered. */
class Node internal constructor(
    internal var value: Any?,
    private val run: Run,
    private val parent: Node? = null,
    private val step: Any? = null,
) {
    private val depth: Int = if (parent == null) 0 else parent.depth + 1
    private var copy: MutableMap<Any?, Any?>? = null

    init {
        if (depth >= MAX_DEPTH && (value is Map<*, *> || value is List<*>)) throw tooDeep()
    }

    fun has(key: String): Boolean = (value as? Map<*, *>)?.containsKey(key) == true

    fun text(key: String): String? = textOf(field(key))

    fun passes(check: TreeCheck): Boolean = check.fault(value, Walk(depth)) == null

    fun refuse(refusal: Refusal): Unit = throw refused(refusal)

    fun require(
        check: TreeCheck,
        refusal: Refusal,
    ) {
        if (!passes(check)) throw refused(refusal)
    }

    /** Whether the value was the first of a pair, and is now the second. */
    fun replace(
        vararg pairs: Pair<Any?, Any?>,
        lossy: Boolean = false,
    ): Boolean {
        val own = comparable(value, Walk(depth))
        val pair = pairs.firstOrNull { comparable(it.first, Walk()) == own } ?: return false
        if (lossy) lose(Loss.Kind.REPLACED)
        value = treeOf(pair.second)
        return true
    }

    /** Applies the first conversion that does not refuse. */
    fun firstOf(
        refusal: Refusal,
        vararg conversions: Conversion,
    ) {
        copy = null
        val mark = run.losses.size
        val known = run.choices.getOrPut(value) { HashMap() }
        val (result, losses) =
            known.getOrPut(pointer() to conversions.asList()) {
                val tries = conversions.asSequence().map { attempt(Node(value, run, parent, step), it) { true } }
                val result = tries.filter { it !== Absent }.ifEmpty { sequenceOf(Absent) }.first()
                result to takeLosses(mark)
            }
        if (result === Absent) throw refused(refusal)
        value = result
        run.losses += losses
    }

    fun skipNull(key: String) {
        if (has(key) && field(key) == null) set(key, Absent)
    }

    /** Removes a field that holds one of the [quiet] values. Any other is refused, or with no [refusal] is a loss. */
    fun leaveOut(
        key: String,
        vararg quiet: Any?,
        refusal: Refusal? = null,
    ) {
        if (!has(key)) return
        val held = field(key)
        if (quiet.none { kindOf(it) == kindOf(held) && comparable(it, Walk()) == comparable(held, Walk(depth + 1)) }) {
            if (refusal != null) throw refused(refusal, key)
            lose(Loss.Kind.DROPPED, key)
        }
        set(key, Absent)
    }

    fun fill(
        key: String,
        filler: Any?,
        lossy: Boolean = false,
    ) {
        if (value !is Map<*, *> || has(key)) return
        if (lossy) lose(Loss.Kind.FILLED, key)
        set(key, treeOf(filler))
    }

    fun need(
        key: String,
        refusal: Refusal,
    ) {
        if (value is Map<*, *> && !has(key)) throw refused(refusal, key)
    }

    fun onField(
        key: String,
        conversion: Conversion,
        scope: String? = null,
    ) {
        if (!has(key)) return
        val before = field(key)
        val after = within(key, before, conversion, scope)
        if (after !== before) set(key, after)
    }

    fun onOthers(
        known: Set<String>,
        conversion: Conversion,
        scope: String? = null,
    ) {
        val keys = (value as? Map<*, *>)?.keys?.filterIsInstance<String>() ?: return
        keys.filter { it !in known }.sortedWith(byCodePoint).forEach { onField(it, conversion, scope) }
    }

    fun onItem(
        index: Int,
        conversion: Conversion,
    ): Unit = onItems(index..index, conversion, null)

    fun onItems(
        conversion: Conversion,
        start: Int = 0,
        scope: String? = null,
    ): Unit = onItems(start..Int.MAX_VALUE, conversion, scope)

    /** Takes the value at every route's source, then puts each at its target. */
    fun move(
        refusal: Refusal,
        vararg routes: Route,
    ) {
        val taken = routes.map { route -> take(value, route.source, route.keep).also { value = it.first }.second }
        for ((route, moved) in routes.zip(taken)) {
            if (moved !== Absent) value = put(value, route.target, moved) ?: throw refused(refusal, *route.source.toTypedArray())
        }
    }

    private fun onItems(
        indexes: IntRange,
        conversion: Conversion,
        scope: String?,
    ) {
        val items = value as? List<*> ?: return
        var result: MutableList<Any?>? = null
        for ((index, before) in items.withIndex()) {
            val after = if (index in indexes) within(index, before, conversion, scope) else before
            if (result == null && after !== before) result = items.subList(0, index).toCollection(ArrayList(items.size))
            if (after !== Absent) result?.add(after)
        }
        value = result ?: items
    }

    private fun field(key: String): Any? = (value as? Map<*, *>)?.get(key)

    private fun set(
        key: String,
        held: Any?,
    ) {
        val own = copy?.takeIf { it === value } ?: LinkedHashMap<Any?, Any?>(objectOf(value))
        if (held === Absent) own.remove(key) else own[key] = held
        copy = own
        value = own
    }

    private fun within(
        step: Any,
        held: Any?,
        conversion: Conversion,
        scope: String?,
    ): Any? {
        val result = attempt(Node(held, run, this, step), conversion) { scope != null && scope in it.scopes }
        if (result === Absent) lose(Loss.Kind.DROPPED, step)
        return result
    }

    /** The converted value, or [Absent] and none of its losses if a refusal is caught. */
    private inline fun attempt(
        node: Node,
        conversion: Conversion,
        isCaught: (Refusal) -> Boolean,
    ): Any? {
        val mark = run.losses.size
        return try {
            node.also(conversion::applyTo).value
        } catch (refused: RefusedException) {
            if (!isCaught(refused.refusal)) throw refused
            takeLosses(mark)
            Absent
        }
    }

    private fun takeLosses(mark: Int): List<Loss> = run.losses.subList(mark, run.losses.size).run { toList().also { clear() } }

    private fun pointer(vararg steps: Any): String =
        step?.let { parent?.pointer(it) }.orEmpty() + steps.joinToString("", transform = ::pointerTo)

    private fun refused(
        refusal: Refusal,
        vararg steps: Any,
    ) = RefusedException(pointer(*steps), run.hop.from, run.hop.to, refusal)

    private fun lose(
        kind: Loss.Kind,
        vararg steps: Any,
    ) {
        run.losses += Loss(pointer(*steps), run.hop.from, run.hop.to, kind)
    }
}

/** The holder without the value at [keys], and that value or [Absent]. */
private fun take(
    holder: Any?,
    keys: List<String>,
    keep: Int,
): Pair<Any?, Any?> {
    val key = keys.first()
    if (holder !is Map<*, *> || !holder.containsKey(key)) return holder to Absent
    if (keys.size == 1) return holder - key to holder[key]
    val (rest, moved) = take(holder[key], keys.drop(1), keep - 1)
    return when {
        moved === Absent -> holder
        keep <= 0 && objectOf(rest).isEmpty() -> holder - key
        else -> holder + (key to rest)
    } to moved
}

/** Null if the place is taken, or lies under something that is not an object. */
private fun put(
    holder: Any?,
    keys: List<String>,
    moved: Any?,
): Map<*, *>? {
    val key = keys.first()
    if (holder !is Map<*, *>) return null
    if (keys.size == 1) return if (holder.containsKey(key)) null else holder + (key to moved)
    val inner = if (holder.containsKey(key)) holder[key] else emptyMap<Any?, Any?>()
    return put(inner, keys.drop(1), moved)?.let { holder + (key to it) }
}
