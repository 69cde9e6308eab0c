package runtime

import java.math.BigDecimal

// These are data classes so that a union can tell when its branches agree on a field's type.

internal data class NullableCodec<T>(
    val inner: TreeCodec<T>,
) : TreeCodec<T?>(inner.shortcut) {
    override fun texts(): List<String> = inner.texts()

    override fun read(input: WireInput): T? = if (input.value == null) null else inner.readPart(input)

    override fun write(
        value: T?,
        output: WireOutput<*>,
    ) = if (value == null) output.nil() else inner.writePart(value, output)
}

internal data class ListCodec<T>(
    private val item: TreeCodec<T>,
) : TreeCodec<List<T>>() {
    override fun read(input: WireInput): List<T> = ArrayList<T>().apply { input.forEachItem { add(item.readPart(input)) } }

    override fun write(
        value: List<T>,
        output: WireOutput<*>,
    ) = output.inArray(value.size) {
        var index = 0
        try {
            for (each in value) {
                item.writePart(each, output)
                index++
            }
        } catch (error: CodecException) {
            throw error.under(index)
        }
    }
}

internal data class MapCodec<T>(
    private val each: TreeCodec<T>,
) : TreeCodec<Map<String, T>>() {
    override fun read(input: WireInput): Map<String, T> =
        input.inObject {
            var key = input.nextKey(null)
            if (key == null) return@inObject emptyMap()
            val entries = LinkedHashMap<String, T>()
            while (key != null) {
                entries[unicode(key)] = each.readPart(input)
                key = input.nextKey(null)
            }
            entries
        }

    override fun write(
        value: Map<String, T>,
        output: WireOutput<*>,
    ) = output.inObject(value.size) { writeEntries(value, output) }

    fun writeEntries(
        entries: Map<*, T>,
        output: WireOutput<*>,
    ) {
        for (entry in entries) {
            val key = keyOf(entry.key)
            output.key(key)
            at(key) { each.writePart(entry.value, output) }
        }
    }
}

internal data class CheckedCodec<T>(
    val inner: TreeCodec<T>,
    val check: TreeCheck,
) : TreeCodec<T>(inner.shortcut?.and((check as? ShallowCheck)?.shortcut)) {
    private val watchers = if (check is ShallowCheck) 0 else 1

    override fun read(input: WireInput): T {
        val asRead = if (input.value is Unread) input.raw() else input.value
        if (asRead !is Unread) {
            val value = inner.read(input)
            // The type decides whether a fraction's every digit counts.
            check.enforce(if (value is BigDecimal || asRead is BigDecimal) value else asRead, input.walk)
            return value
        }
        input.walk.watchers += watchers
        val value = inner.read(input)
        input.walk.watchers -= watchers
        check.enforce(value, input.walk)
        return value
    }

    override fun write(
        value: T,
        output: WireOutput<*>,
    ) {
        inner.write(value, output)
        check.enforce(value, output.walk)
    }

    override fun owns(member: WireModel): Boolean = inner.owns(member)
}
