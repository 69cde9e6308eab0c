package runtime

/** Stands for an object or an array whose contents are yet to be read. */
internal enum class Unread { OBJECT, ARRAY }

/** A source of tokens: JSON, MessagePack or a tree. It stands at one value at a time. */
internal abstract class WireInput(
    @JvmField val walk: Walk,
) {
    /** A scalar as a tree has it, or a [Unread]. */
    @JvmField var value: Any? = null

    /** Like [value], but with every digit of a fraction, and with the whole object or array if that is at hand. */
    open fun raw(): Any? = value

    /** A fraction with the trailing zeros that it was written with, if the format has them. */
    open fun fraction(): Any? = raw()

    /** Follows [walk]'s `enter`. [fields] are those that the reader knows. */
    protected abstract fun start(fields: FieldTable?)

    /** Moves to the next key's value, or returns null at the object's end. It is quickest if the key is the [expected] one. */
    abstract fun nextKey(expected: KnownText?): String?

    /** Moves to the next item, unless the array ends. */
    abstract fun nextItem(): Boolean

    inline fun <T> inObject(
        fields: FieldTable? = null,
        read: () -> T,
    ): T {
        if (value !== Unread.OBJECT) throw invalid("must be an object")
        enter(fields)
        return read().also { walk.leave() }
    }

    inline fun forEachItem(read: () -> Unit) {
        if (value !== Unread.ARRAY) throw invalid("must be an array")
        enter(null)
        while (nextItem()) read()
        walk.leave()
    }

    fun enter(fields: FieldTable?) {
        walk.enter()
        start(fields)
    }

    /** The value as it is, with no check but that of its depth. */
    open fun readTree(): Any? =
        when (value) {
            Unread.OBJECT -> inObject { LinkedHashMap<String?, Any?>().also(::readEntries) }
            Unread.ARRAY -> ArrayList<Any?>().also { items -> forEachItem { items.add(readTree()) } }
            else -> raw()
        }

    protected open fun readEntries(entries: MutableMap<String?, Any?>) {
        while (true) entries[nextKey(null) ?: return] = readTree()
    }
}

/** If it [isOrdered], it gives declared fields in their order and then the other keys sorted, which makes a fault the first one. */
internal class TreeInput(
    private var tree: Any?,
    walk: Walk = Walk(),
    private val isOrdered: Boolean = false,
    /** Its fractions went through doubles that someone else parsed. */
    val mayBeRounded: Boolean = false,
) : WireInput(walk) {
    private class Level(
        val parent: Level?,
        val parts: Iterator<Any?>,
    ) {
        var key: String? = null
        var index = -1
    }

    private object Missing

    private var level: Level? = null

    init {
        moveTo(tree)
    }

    /** Gives [error] the pointer of the place where reading stopped. */
    fun locate(error: CodecException): CodecException {
        for (each in generateSequence(level, Level::parent)) {
            if (each.index >= 0) error.under(each.index) else each.key?.let(error::under)
        }
        return error
    }

    override fun raw(): Any? = tree

    override fun start(fields: FieldTable?) {
        val parts =
            when {
                value === Unread.ARRAY -> arrayIn(tree).iterator()
                isOrdered -> inOrder(objectOf(tree), fields)
                else -> objectOf(tree).entries.iterator()
            }
        level = Level(level, parts)
    }

    override fun nextKey(expected: KnownText?): String? {
        val own = checkNotNull(level)
        own.key = null
        if (!own.parts.hasNext()) return null.also { level = own.parent }
        val entry = own.parts.next() as Map.Entry<*, *>
        own.key = keyOf(entry.key)
        if (entry.value === Missing) throw invalid("is required")
        moveTo(entry.value)
        return own.key
    }

    override fun nextItem(): Boolean {
        val own = checkNotNull(level)
        if (!own.parts.hasNext()) return false.also { level = own.parent }
        own.index++
        moveTo(own.parts.next())
        return true
    }

    private fun moveTo(part: Any?) {
        tree = part
        value =
            when (part) {
                null, is String, is Number, is Boolean -> part
                is Map<*, *> -> Unread.OBJECT
                is List<*> -> Unread.ARRAY
                else -> part
            }
    }

    private fun inOrder(
        entries: Map<*, *>,
        fields: FieldTable?,
    ): Iterator<Map.Entry<String, Any?>> =
        iterator {
            for (field in fields?.all.orEmpty()) {
                val key = field.key.text
                if (entries.containsKey(key)) yieldAll(mapOf(key to entries[key]).entries)
                if (!entries.containsKey(key) && field.isRequired) yieldAll(mapOf(key to Missing).entries)
            }
            val others = entries.mapKeys { unicode(keyOf(it.key)) }.filterKeys { fields?.get(it) == null }
            yieldAll(others.toSortedMap(byCodePoint).entries)
        }
}
