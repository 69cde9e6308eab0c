package runtime

/**
 * Reads a union's object from a stream, in which the tag may come last or not at all. Until the branch is known, a field is read as
 * the type that all branches give it, or else kept as a tree. If that proves wrong, the read fails and is repeated over a tree.
 */
internal class ObjectReader<T : Any>(
    private val union: UnionBody<T>,
) {
    private val tag = union.tag?.let { KnownText(it, union.branches.flatMap { branch -> branch.tags.asList() }) }
    private val candidates = union.branches.filter { it.tags.isNotEmpty() || it.isFallback || JsonKind.OBJECT in it.kinds }
    private val records = candidates.associateWith { RecordBranch.of(it, union.tag) }
    private val byTag = candidates.flatMap { branch -> branch.tags.map { it.intern() to records[branch] } }.toMap(HashMap())
    private val fallback = candidates.find { it.isFallback }?.let(records::get)
    private val watchers = if (candidates.any { it.guard != null || records[it]?.check != null }) 1 else 0
    private val agreed = agreedCodecs()

    fun read(input: WireInput): T {
        input.walk.watchers += watchers
        input.enter(null)
        val first = input.nextKey(tag)
        val model = recordAt(first, input)?.readFromTag(input, null) ?: readUntagged(first, input)
        input.walk.watchers -= watchers
        return model
    }

    private fun recordAt(
        key: String?,
        input: WireInput,
    ): RecordBranch<T>? = if (key != null && key == tag?.text && input.value is String) byTag.getOrDefault(input.value, fallback) else null

    private fun readUntagged(
        first: String?,
        input: WireInput,
    ): T {
        val early = EarlyFields()
        var key = first
        while (key != null) {
            early.read(key, input, agreed[key])
            key = input.nextKey(tag)
            recordAt(key, input)?.let { return it.readFromTag(input, early) }
        }
        input.walk.leave()
        val branch = union.choose(early.values, input.walk)
        return records[branch]?.build(early, input.walk) ?: branch.codec.read(TreeInput(early.values, input.walk))
    }

    /** None if a branch is not a record, since that one is read from a plain tree. */
    private fun agreedCodecs(): Map<String, TreeCodec<Any?>> {
        val fields = records.values.flatMap { record -> (record ?: return emptyMap()).fields }
        val codecs = fields.groupBy({ it.key.text }) { (it.codec as? NullableCodec<*>)?.inner ?: it.codec }
        return codecs.filterValues { it.distinct().size == 1 }.mapValues { it.value.first() }
    }
}

/** The fields that came before a union's branch was known. */
internal class EarlyFields {
    val values = LinkedHashMap<String, Any?>()
    private var typed: HashSet<String>? = null

    fun read(
        key: String,
        input: WireInput,
        agreed: TreeCodec<Any?>?,
    ) {
        if (values.containsKey(key)) throw invalid("is repeated")
        if (agreed != null && input.value is Unread) {
            typed = (typed ?: HashSet()).apply { add(key) }
            values[key] = agreed.read(input)
        } else {
            values[key] = input.readTree()
        }
    }

    fun moveInto(
        reader: FieldReader,
        record: RecordBody<*>,
        walk: Walk,
    ) {
        for ((key, value) in values) {
            val field = record.table[key]
            when {
                typed?.contains(key) == true -> reader[field ?: throw invalid("was read as another branch's field")] = value
                field != null -> reader[field] = field.codec.read(TreeInput(value, walk))
                else -> record.readUndeclared(key, TreeInput(value, walk), reader)
            }
        }
    }
}

/** A union's branch that is a record, and so can go on from the middle of an object. */
internal class RecordBranch<T> private constructor(
    private val body: RecordBody<*>,
    val check: TreeCheck?,
    private val tagField: WireField?,
    tags: Array<out String>,
) {
    val fields = body.table.all.asList()
    val hasConstantTag = tagField != null && tagField.index < body.table.constants && tags.size == 1 && tagField.default == tags[0]

    fun readFromTag(
        input: WireInput,
        early: EarlyFields?,
    ): T {
        val field = tagField ?: throw invalid("does not declare its tag")
        val reader = FieldReader(body.table)
        early?.moveInto(reader, body, input.walk)
        reader[field] = if (hasConstantTag) field.default else field.codec.read(input)
        val model = body.readOn(input, reader, field)
        input.walk.leave()
        return checked(model, input.walk)
    }

    fun build(
        all: EarlyFields,
        walk: Walk,
    ): T {
        val reader = FieldReader(body.table)
        walk.inside { all.moveInto(reader, body, walk) }
        return checked(body.finish(reader, walk), walk)
    }

    @Suppress("UNCHECKED_CAST")
    private fun checked(
        model: RecordModel,
        walk: Walk,
    ): T = model.also { check?.enforce(it, walk) } as T

    companion object {
        fun <T> of(
            branch: UnionBranch<T>,
            tag: String?,
        ): RecordBranch<T>? {
            val checked = branch.codec.actual() as? CheckedCodec<*>
            val body = (checked?.inner ?: branch.codec).actual() as? RecordBody<*> ?: return null
            return RecordBranch(body, checked?.check, tag?.let(body.table::get), branch.tags)
        }
    }
}
