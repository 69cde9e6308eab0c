package runtime

/** The values of a model that has more properties than a JVM constructor takes. That of all other fields or items has a null key. */
class PropertyValues private constructor(
    private val table: FieldTable,
    private val values: Array<Any?>,
) {
    constructor(fields: FieldsCodec.FieldReader) : this(fields.table, Array(fields.table.keys().size) { fields.next() })

    /** With nothing set. */
    constructor(codec: FieldsCodec<*>) : this(FieldReader(codec.table))

    @Suppress("UNCHECKED_CAST")
    operator fun <T> get(key: String?): T = valueAt(indexOf(key)) as T

    fun with(
        key: String?,
        value: Any?,
    ): PropertyValues = PropertyValues(table, values.copyOf().also { it[indexOf(key)] = value })

    fun toArray(): Array<Any?> = Array(values.size, ::valueAt)

    override fun equals(other: Any?): Boolean = other is PropertyValues && values.contentEquals(other.values)

    override fun hashCode(): Int = values.contentHashCode()

    override fun toString(): String = table.keys().zip(values) { key, value -> "$key=$value" }.joinToString(prefix = "(", postfix = ")")

    private fun indexOf(key: String?): Int = if (key == null) values.lastIndex else checkNotNull(table[key]).index - table.constants

    private fun valueAt(index: Int): Any? = values[index].also { check(it !== Unit) { "${table.keys()[index]} is required, but not set" } }
}

private fun FieldTable.keys(): List<String> = all.drop(constants).map { it.key.text } + listOfNotNull(rest).map { "others" }
