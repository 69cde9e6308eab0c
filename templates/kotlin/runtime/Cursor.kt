package runtime

import java.util.IdentityHashMap

typealias Step = Edit.() -> Unit

internal class Outcome(
    val result: Any?,
    val losses: List<Loss>,
    val refusal: RefusedException?,
)

/** A place in a message that is being converted. It copies an object or a list before it changes it. */
sealed class Cursor(
    internal var value: Any?,
    private val hop: Hop,
    internal val losses: MutableList<Loss>,
) {
    private val path = ArrayList<Any>()
    private var outcomes: IdentityHashMap<Any?, MutableMap<Pair<Step, String>, Outcome>>? = null

    /** The newest copy, which nothing else has seen and so may be changed. */
    internal var draft: MutableMap<Any?, Any?>? = null

    fun passes(check: TreeCheck): Boolean = accepts(check, value)

    fun has(key: String): Boolean = field(key) !== Paths.ABSENT

    fun tag(key: String): String? = textOf(field(key))

    internal fun accepts(
        check: TreeCheck,
        tree: Any?,
    ): Boolean = check.fault(tree, Walk(path.size)) == null

    /** [passes] rounds as a union's reader does. This one takes a fraction for the decimal that it may be. */
    internal fun passesExactly(check: TreeCheck): Boolean = check.fault(value, Walk(path.size, keepsAllDigits = true)) == null

    internal fun field(key: String): Any? = Paths.fieldOf(value, key)

    internal fun lacks(key: String): Boolean = value is Map<*, *> && !has(key)

    /** Sets a field of the current object, or removes it. */
    internal fun set(
        key: String,
        held: Any?,
    ) {
        val own = draft?.takeIf { it === value } ?: LinkedHashMap<Any?, Any?>(value as Map<*, *>)
        if (held === Paths.ABSENT) own.remove(key) else own[key] = held
        draft = own
        value = own
    }

    internal fun lose(
        kind: Loss.Kind,
        vararg keys: Any,
    ) {
        losses += Loss(pointer(keys), hop.from, hop.to, kind)
    }

    internal fun refusal(
        reason: String,
        scopes: Array<out String>,
        vararg keys: Any,
    ) = RefusedException(pointer(keys), hop.from, hop.to, reason, scopes)

    /** What a step makes of a part of the value. */
    internal fun visit(
        key: Any,
        part: Any?,
        step: Step,
    ): Any? {
        if (path.size + 1 >= MAX_DEPTH && (part is Map<*, *> || part is List<*>)) throw tooDeep()
        val holder = value
        val own = draft
        path.add(key)
        value = part
        try {
            step(this as Edit)
            return value
        } finally {
            path.removeAt(path.lastIndex)
            value = holder
            draft = own
        }
    }

    internal fun visitItems(
        indexes: IntRange,
        step: Step,
    ) {
        val items = value as? List<*> ?: return
        var copy: MutableList<Any?>? = null
        for ((index, item) in items.withIndex()) {
            val result = if (index in indexes) visit(index, item, step) else item
            if (copy == null && result !== item) copy = items.subList(0, index).toCollection(ArrayList(items.size))
            if (result !== Paths.ABSENT) copy?.add(result)
        }
        value = copy ?: items
    }

    /** Runs a step and undoes it. Outcomes are remembered, or nested unions would take exponential time. */
    internal fun attempt(step: Step?): Outcome {
        val given = value
        if (step == null) return Outcome(given, emptyList(), null)
        val all = outcomes ?: IdentityHashMap<Any?, MutableMap<Pair<Step, String>, Outcome>>().also { outcomes = it }
        return all.getOrPut(given) { HashMap() }.getOrPut(step to pointer(emptyArray())) {
            val mark = losses.size
            draft = null
            val refusal =
                try {
                    step(this as Edit)
                    null
                } catch (refused: RefusedException) {
                    refused
                }
            val outcome = Outcome(value, takeLosses(mark), refusal)
            value = given
            draft = null
            outcome
        }
    }

    internal fun takeLosses(mark: Int): List<Loss> = losses.subList(mark, losses.size).run { toList().also { clear() } }

    private fun pointer(keys: Array<out Any>): String = (path + keys).joinToString("", transform = ::pointerTo)
}
