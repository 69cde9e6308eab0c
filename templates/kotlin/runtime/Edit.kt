package runtime

/**
 * The operations that generated converters are made of. One about objects or lists passes any other value through.
 * `reason` and `scopes` are those of the refusal that it may throw.
 */
class Edit internal constructor(
    value: Any?,
    internal var type: String,
    hop: Hop,
    private val passed: List<String>,
    losses: MutableList<Loss>,
) : Reshaping(value, hop, losses) {
    private class Part(
        val step: Step?,
        val holds: Array<out List<String>>,
    )

    private class Route(
        val source: List<String>,
        val target: List<String>,
        val keep: Int,
        val starts: List<Any?>,
    )

    // What compareAs, part, expect and route leave for the next operation.
    private var spelled: Any? = Paths.ABSENT
    private val parts = ArrayList<Part>()
    private val expectations = ArrayList<Triple<TreeCheck, TreeCheck, Boolean>>()
    private val routes = ArrayList<Route>()

    /** Names the type of a message whose own became several. */
    fun become(type: String) {
        this.type = type
    }

    fun refuse(
        reason: String,
        vararg scopes: String,
    ): Unit = throw refusal(reason, scopes)

    fun refuseNull(
        reason: String,
        vararg scopes: String,
    ) {
        if (value == null) throw refusal(reason, scopes)
    }

    fun require(
        check: TreeCheck,
        reason: String,
        vararg scopes: String,
    ) {
        if (!passesExactly(check)) throw refusal(reason, scopes)
    }

    /** Exchanges a value for one that means the same, and tells whether it did. */
    fun swap(
        old: Any?,
        new: Any?,
    ): Boolean = Paths.same(value, old).also { if (it) value = treeOf(new) }

    /** As [swap], with a loss. */
    fun replace(
        old: Any?,
        new: Any?,
    ): Boolean = swap(old, new).also { if (it) lose(Loss.Kind.REPLACED) }

    fun ifFrom(
        version: String,
        step: Step,
    ) {
        if (version in passed) step()
    }

    /** Removes the value, with one loss, if the step refuses within this scope. */
    fun orDrop(
        scope: String,
        step: Step,
    ) {
        val mark = losses.size
        try {
            step()
        } catch (refused: RefusedException) {
            if (scope !in refused.scopes) throw refused
            takeLosses(mark)
            lose(Loss.Kind.DROPPED)
            value = Paths.ABSENT
        }
    }

    /** Keeps the result of the first step that does not refuse. */
    fun firstOf(
        steps: List<Step>,
        reason: String,
        vararg scopes: String,
    ) {
        val outcome = steps.asSequence().map(::attempt).find { it.refusal == null } ?: throw refusal(reason, scopes)
        value = outcome.result
        losses += outcome.losses
    }

    /** Adds a part to the next [merge], if the value passes. */
    fun part(
        check: TreeCheck,
        step: Step?,
        vararg holds: List<String>,
    ) {
        if (passes(check)) parts += Part(step, holds)
    }

    /** Converts the value as each part, and keeps the edits of them all. */
    fun merge(
        otherwise: Step?,
        reason: String,
        vararg scopes: String,
    ) {
        val parts = parts.drain()
        if (parts.isEmpty()) return otherwise?.invoke(this) ?: Unit
        val outcomes = parts.map { part -> attempt(part.step).apply { if (refusal != null) throw refusal } }
        val whole = outcomes.map { it.result }.reduce { a, b -> if (a === Paths.CONFLICT) a else Paths.merged(value, a, b) }
        if (whole === Paths.CONFLICT) throw refusal(reason, scopes)
        for ((part, own) in parts.zip(outcomes)) {
            if (!part.holds.all { Paths.same(Paths.valueAt(whole, it), Paths.valueAt(own.result, it)) }) throw refusal(reason, scopes)
        }
        value = whole
        losses += outcomes.flatMap { it.losses }.distinct()
    }

    /** Tells the next [verify] that only a value [before] may give one [after]. */
    fun expect(
        after: TreeCheck,
        before: TreeCheck,
    ) {
        expectations += Triple(after, before, false)
    }

    /** If the result passes [after], the expectations that follow do not count. */
    fun expectLast(
        after: TreeCheck,
        before: TreeCheck,
    ) {
        expectations += Triple(after, before, true)
    }

    fun verify(
        step: Step?,
        reason: String,
        vararg scopes: String,
    ) {
        val expectations = expectations.drain()
        val given = value
        draft = null
        step?.invoke(this)
        for ((after, before, last) in expectations) {
            if (!passes(after)) continue
            if (!accepts(before, given)) throw refusal(reason, scopes)
            if (last) break
        }
    }

    fun skipNull(key: String) {
        if (field(key) == null) set(key, Paths.ABSENT)
    }

    /** The next operation compares the step's result with its quiet values. */
    fun compareAs(
        key: String,
        step: Step,
    ) {
        if (has(key)) spelled = visit(key, field(key), step)
    }

    /** Removes a field, with a loss unless it holds one of the [quiet] values. */
    fun drop(
        key: String,
        vararg quiet: Any?,
    ) {
        if (holdsOther(key, quiet.asList())) lose(Loss.Kind.DROPPED, key)
        if (has(key)) set(key, Paths.ABSENT)
    }

    /** Removes a field that holds one of the [quiet] values, and refuses any other value. */
    fun leaveOut(
        key: String,
        quiet: List<Any?>,
        reason: String,
        vararg scopes: String,
    ) {
        if (holdsOther(key, quiet)) throw refusal(reason, scopes, key)
        if (has(key)) set(key, Paths.ABSENT)
    }

    /** As [drop], but a field that holds one of the [quiet] values stays. */
    fun dropUndeclared(
        key: String,
        vararg quiet: Any?,
    ) {
        if (holdsOther(key, quiet.asList())) drop(key)
    }

    fun refuseUndeclared(
        key: String,
        quiet: List<Any?>,
        reason: String,
        vararg scopes: String,
    ) {
        if (holdsOther(key, quiet)) throw refusal(reason, scopes, key)
    }

    /** Writes the value that an absent field stands for. */
    fun spellOut(
        key: String,
        filler: Any?,
    ) {
        if (lacks(key)) set(key, treeOf(filler))
    }

    /** As [spellOut], with a loss. */
    fun fill(
        key: String,
        filler: Any?,
    ) {
        if (lacks(key)) lose(Loss.Kind.FILLED, key)
        spellOut(key, filler)
    }

    fun need(
        key: String,
        reason: String,
        vararg scopes: String,
    ) {
        if (lacks(key)) throw refusal(reason, scopes, key)
    }

    fun onField(
        key: String,
        step: Step,
    ) {
        val held = field(key)
        if (held === Paths.ABSENT) return
        val result = visit(key, held, step)
        if (result !== held) set(key, result)
    }

    fun onOthers(
        known: List<String>,
        step: Step,
    ): Unit = others(known).forEach { onField(it, step) }

    fun onOthersLike(
        known: List<String>,
        keys: TreeCheck,
        step: Step,
    ) {
        others(known).filter { accepts(keys, it) }.forEach { onField(it, step) }
    }

    fun onItem(
        index: Int,
        step: Step,
    ): Unit = visitItems(index..index, step)

    fun onItems(step: Step): Unit = onItemsFrom(0, step)

    fun onItemsFrom(
        start: Int,
        step: Step,
    ): Unit = visitItems(start..Int.MAX_VALUE, step)

    fun rename(
        old: String,
        new: String,
        reason: String,
        vararg scopes: String,
    ) {
        if (!has(old)) return
        if (has(new)) throw refusal(reason, scopes, old)
        set(new, field(old))
        set(old, Paths.ABSENT)
    }

    /** Adds to the next [move]. The [starts] are for absent objects on the way. */
    fun route(
        source: List<String>,
        target: List<String>,
        keep: Int,
        vararg starts: Any?,
    ) {
        routes += Route(source, target, keep, starts.asList())
    }

    /** Takes each route's value, converts the rest, and puts each in its place. */
    fun move(
        step: Step?,
        reason: String,
        vararg scopes: String,
    ) {
        val routes = routes.drain()
        if (value !is Map<*, *>) return
        val taken = ArrayList<Pair<Route, Any?>>()
        for (route in routes) {
            val moved = Paths.valueAt(value, route.source)
            if (moved === Paths.ABSENT) continue
            value = Paths.pruned(value, route.source, route.keep)
            taken += route to moved
        }
        step?.invoke(this)
        for ((route, moved) in taken) {
            value = Paths.grafted(value, route.target, route.starts, moved)
            if (value === Paths.CONFLICT) throw refusal(reason, scopes, *route.source.toTypedArray())
        }
    }

    /** Whether a field is there with none of the quiet values. */
    private fun holdsOther(
        key: String,
        quiet: List<Any?>,
    ): Boolean {
        val held = if (spelled === Paths.ABSENT) field(key) else spelled
        spelled = Paths.ABSENT
        return held !== Paths.ABSENT && quiet.none { Paths.same(held, it) }
    }

    private fun <T> MutableList<T>.drain(): List<T> = toList().also { clear() }
}
