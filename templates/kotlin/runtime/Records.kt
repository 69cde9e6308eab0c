package runtime

/** An object with declared fields. */
abstract class RecordModel : CompositeModel() {
    protected abstract fun write(fields: FieldWriter)

    final override fun toTree(): Map<String, Any?> = toTree(Walk())

    final override fun toTree(walk: Walk): Map<String, Any?> = walk.inside { FieldWriter(walk).also(::write).finish() }
}

/** The codec of an object with declared fields. */
abstract class RecordCodec<T : RecordModel>(
    typeKey: String?,
    version: String,
) : DefinitionCodec<T>(typeKey, version) {
    protected abstract fun read(fields: FieldReader): T

    /** The schema's default for each field that has one, by wire key. */
    open fun defaults(): Map<String, Any?> = emptyMap()

    /** Takes each field from [model] if it is set there, else from [overlay], else from [defaults]. */
    fun resolve(
        model: T,
        overlay: Map<String, Any?>,
    ): T = fromTree(defaults() + overlay + model.toTree())

    final override fun readBody(
        tree: Any?,
        walk: Walk,
    ): T {
        val fields = FieldReader(objectOf(tree), walk)
        return walk.inside { read(fields).also { fields.close() } }
    }
}

class FieldReader internal constructor(
    private val tree: Map<*, *>,
    private val walk: Walk,
) {
    private val seen = ArrayList<String>(tree.size)
    private var isOpen = false

    fun <T> required(
        key: String,
        codec: TreeCodec<T>,
    ): T {
        val value = find(key)
        return at(key) { if (value === Absent) throw invalid("is required") else codec.read(value, walk) }
    }

    fun <T> optional(
        key: String,
        codec: TreeCodec<T>,
    ): T? {
        val value = find(key)
        return if (value === Absent) null else at(key) { codec.read(value, walk) }
    }

    fun <T> maybe(
        key: String,
        codec: TreeCodec<T>,
    ): Maybe<T> {
        val value = find(key)
        return if (value === Absent) Absent else at(key) { Present(codec.read(value, walk)) }
    }

    /** The undeclared fields, once all the declared ones are read. */
    fun <T> rest(codec: TreeCodec<T>): Map<String, T> {
        isOpen = true
        return if (seen.size == tree.size) emptyMap() else mapEntries(unseen()) { codec.read(it, walk) }
    }

    internal fun close() {
        if (!isOpen && seen.size < tree.size) mapEntries<Unit>(unseen()) { throw invalid("is not a known field") }
    }

    private fun unseen(): Map<*, *> = LinkedHashMap(tree).apply { seen.forEach { remove(it) } }

    private fun find(key: String): Any? {
        if (seen.size == tree.size) return Absent
        val value = tree[key]
        if (value == null && !tree.containsKey(key)) return Absent
        seen.add(key)
        return value
    }
}

class FieldWriter internal constructor(
    private val walk: Walk,
) {
    private val tree = LinkedHashMap<String, Any?>()
    private var undeclared: MutableMap<String, Any?>? = null

    /** Comes first, so that each declared field can take its key away from these. */
    fun rest(extraFields: Map<String, Any?>) {
        if (extraFields.isNotEmpty()) undeclared = LinkedHashMap(extraFields)
    }

    fun required(
        key: String,
        value: Any?,
    ) {
        undeclared?.remove(key)
        tree[key] = at(key) { plain(value, walk, native = true) }
    }

    fun optional(
        key: String,
        value: Any?,
    ) {
        when (value) {
            null, is Absent -> undeclared?.remove(key)
            is Present<*> -> required(key, value.value)
            else -> required(key, value)
        }
    }

    internal fun finish(): Map<String, Any?> {
        undeclared?.let { fields -> tree += mapEntries(fields) { plain(it, walk, native = true) } }
        return tree
    }
}
