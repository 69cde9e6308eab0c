package runtime

/** The codec of a record or a tuple. What generated companions need is nested here, so that they need not import it. */
abstract class FieldsCodec<T>(
    typeKey: String?,
    version: String,
    emptyRest: Any,
) : LazyCodec<T>(typeKey, version) {
    internal val table by lazy(LazyThreadSafetyMode.PUBLICATION) { FieldTable(emptyRest).also(::declare) }

    protected abstract fun declare(fields: FieldTable)

    protected abstract fun create(fields: FieldReader): T

    internal fun model(fields: FieldReader): T = create(fields)

    /** A type's fields in the order of its properties, after its constants, which have none. */
    class FieldTable internal constructor(
        /** What the last property holds when there are no other fields or items. */
        @JvmField internal val emptyRest: Any,
    ) {
        private val byKey = HashMap<String, WireField>()

        @JvmField internal var all = emptyArray<WireField>()

        @JvmField internal var constants = 0

        @JvmField internal var required = 0

        /** For all the others, if there may be any. */
        @JvmField internal var rest: TreeCodec<Any?>? = null

        /** The field that first opened a message. */
        @JvmField internal var first: WireField? = null

        internal operator fun get(key: String): WireField? = byKey[key]

        /** It is always written. */
        fun constant(
            key: String,
            value: Any,
            required: Boolean = true,
            nullIsAbsent: Boolean = false,
        ) {
            val codec =
                when (value) {
                    is String -> Codecs.constant(value)
                    is Boolean -> Codecs.constant(value)
                    else -> Codecs.constant(value as Long)
                }
            add(key, if (nullIsAbsent) Codecs.nullable(codec) else codec, required, null, value)
            constants++
        }

        fun required(
            key: String,
            codec: TreeCodec<*>,
            default: Any? = Absent,
        ): Unit = add(key, codec, true, Unit, default)

        /** Its property is null when it is not set. A nullable [codec] makes null read as that. */
        fun optional(
            key: String,
            codec: TreeCodec<*>,
            default: Any? = Absent,
        ): Unit = add(key, codec, false, null, default)

        /** Its property is a [Maybe]. */
        fun maybe(
            key: String,
            codec: TreeCodec<*>,
            default: Any? = Absent,
        ): Unit = add(key, codec, false, Absent, default)

        fun rest(codec: TreeCodec<*>) {
            rest = codec
        }

        private fun add(
            key: String,
            codec: TreeCodec<*>,
            isRequired: Boolean,
            unset: Any?,
            default: Any?,
        ) {
            val field = WireField(all.size, KnownText(key, codec.texts()), codec, isRequired, unset, default)
            all += field
            byKey[field.key.text] = field
            if (isRequired) required++
        }
    }

    /** The values that were read for one model, which its constructor takes in turn. */
    class FieldReader internal constructor(
        internal val table: FieldTable,
    ) {
        private object Null

        private val values = arrayOfNulls<Any>(table.all.size)
        private var cursor = table.constants

        @JvmField internal var missing = table.required

        /** The value of the last property: the undeclared fields or the further items. */
        @JvmField internal var rest: Any? = null

        @Suppress("UNCHECKED_CAST")
        fun <T> next(): T {
            if (cursor == values.size) return (rest ?: table.emptyRest) as T
            val value = values[cursor++] ?: return table.all[cursor - 1].unset as T
            return (if (value === Null) null else value) as T
        }

        internal operator fun set(
            field: WireField,
            value: Any?,
        ) {
            // Only a stream can repeat a key. In its tree, the last one wins.
            if (values[field.index] != null) throw invalid("is repeated")
            if (field.isRequired) missing--
            values[field.index] = if (field.unset === Absent) Present(value) else value ?: Null
        }

        /** Whether the model will be written with a constant that was not there, or without a null that was. */
        internal fun isRespelled(): Boolean =
            table.all.any { if (values[it.index] == null) it.index < table.constants else values[it.index] === Null && !it.isRequired }

        /** The fields that were there, by key. */
        internal fun asRead(): Map<String, Any?> =
            table.all.filter { values[it.index] != null }.associate { field ->
                field.key.text to values[field.index].let { if (it === Null) null else field.valueIn(it) }
            }
    }
}

internal typealias FieldTable = FieldsCodec.FieldTable

internal typealias FieldReader = FieldsCodec.FieldReader

/** One declared field of a record, or one leading item of a tuple. */
internal class WireField(
    @JvmField val index: Int,
    @JvmField val key: KnownText,
    @JvmField val codec: TreeCodec<Any?>,
    @JvmField val isRequired: Boolean,
    /** What its property holds when it is not set. No property of a required field holds [Unit]. */
    @JvmField val unset: Any?,
    /** The schema's default or [Absent], or the value of a constant. */
    @JvmField val default: Any?,
) {
    /** The field that first followed this one in a message. It is only a guess, so threads may race for it. */
    @JvmField var next: WireField? = null

    /** The value on the wire, given that of a property that is set. */
    fun valueIn(property: Any?): Any? = if (unset === Absent) (property as Present<*>).value else property
}
