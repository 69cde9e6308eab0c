package runtime

/** An object with declared fields. */
abstract class RecordModel(
    codec: RecordCodec<*>,
) : CompositeModel(codec) {
    /** The value of each property, in order. */
    protected abstract fun values(): Array<Any?>

    internal fun properties(): Array<Any?> = values()

    @Suppress("UNCHECKED_CAST")
    final override fun toTree(): Map<String, Any?> = treeOf(this) as Map<String, Any?>

    final override fun view(): Any? = (codec() as RecordCodec<*>).body.view(values())
}

/** The codec of an object with declared fields. */
abstract class RecordCodec<T : RecordModel>(
    typeKey: String?,
    version: String,
) : FieldsCodec<T>(typeKey, version, emptyMap<String, Any?>()) {
    internal val body by lazy(LazyThreadSafetyMode.PUBLICATION) { RecordBody(this) }

    final override fun body(): TreeCodec<T> = body

    /** The schema's default for each field that has one, by wire key. */
    fun defaults(): Map<String, Any?> {
        val fields = table.all.drop(table.constants)
        return fields.filter { it.default !== Absent }.associate { it.key.text to it.default }
    }

    /** Takes each field from [model] if it is set there, else from [overlay], else from [defaults]. */
    fun resolve(
        model: T,
        overlay: Map<String, Any?>,
    ): T {
        // Without the record's own checks, which only the whole of the layers has to pass.
        val own = objectOf(TreeOutput().write(body, model))
        return fromTree(defaults() + overlay + own)
    }
}

internal class RecordBody<T : RecordModel>(
    private val owner: RecordCodec<T>,
) : TreeCodec<T>() {
    @JvmField val table = owner.table
    private val fields = table.all
    private val constants = table.constants
    private val rest = table.rest?.let(::MapCodec)

    override fun owns(member: WireModel): Boolean = member is RecordModel && member.codec() === owner

    override fun read(input: WireInput): T = input.inObject(table) { readOn(input, FieldReader(table), null) }

    /** Reads to the end of the object, in which [last] was the last field. */
    fun readOn(
        input: WireInput,
        values: FieldReader,
        last: WireField?,
    ): T {
        var previous = last
        while (true) {
            val expected = if (previous == null) table.first else previous.next
            val key = input.nextKey(expected?.key) ?: return finish(values, input.walk)
            val field = if (key === expected?.key?.text) expected else table[key]
            if (field == null) {
                readUndeclared(key, input, values)
                continue
            }
            if (expected == null) {
                if (previous == null) table.first = field else previous.next = field
            }
            values[field] = field.codec.readPart(input)
            previous = field
        }
    }

    @Suppress("UNCHECKED_CAST")
    fun readUndeclared(
        key: String,
        input: WireInput,
        values: FieldReader,
    ) {
        val codec = table.rest ?: throw invalid("is not a known field")
        val others = values.rest as LinkedHashMap<String, Any?>? ?: LinkedHashMap<String, Any?>().also { values.rest = it }
        others[unicode(key)] = codec.read(input)
    }

    fun finish(
        values: FieldReader,
        walk: Walk,
    ): T {
        if (values.missing > 0) throw invalid("lacks a required field")
        val model = owner.model(values)
        if (walk.watchers > 0 && values.isRespelled()) walk.remember(model, values.asRead() + objectOf(values.rest ?: table.emptyRest))
        return model
    }

    override fun write(
        value: T,
        output: WireOutput<*>,
    ) {
        val values = value.properties()
        val others = others(values)
        var size = constants + (others?.size ?: 0)
        for (index in constants..<fields.size) if (values[index - constants] !== fields[index].unset) size++
        output.inObject(size) {
            forEachSet(values) { field, part ->
                output.key(field.key)
                at(field.key.text) { field.codec.writePart(part, output) }
            }
            if (others != null) {
                val declared = others.keys.find { table[keyOf(it)] != null }
                if (declared != null) throw invalid("is declared, so it cannot be in extraFields").under(declared)
                rest?.writeEntries(others, output)
            }
        }
    }

    fun view(values: Array<Any?>): Map<*, *> {
        val view = LinkedHashMap<Any?, Any?>()
        forEachSet(values) { field, part -> view[field.key.text] = part }
        others(values)?.let(view::putAll)
        return view
    }

    private fun others(values: Array<Any?>): Map<*, *>? {
        val last = if (rest == null) null else values.last()
        return if (last == null || last === table.emptyRest) null else last as Map<*, *>
    }

    private inline fun forEachSet(
        values: Array<Any?>,
        action: (WireField, Any?) -> Unit,
    ) {
        for (field in fields) {
            val property = if (field.index < constants) field.default else values[field.index - constants]
            if (property !== field.unset) action(field, field.valueIn(property))
        }
    }
}
