package runtime

/** An array whose first items each have a type of their own. */
abstract class TupleModel(
    codec: TupleCodec<*>,
) : CompositeModel(codec) {
    /** The value of each property, in order. */
    protected abstract fun values(): Array<Any?>

    final override fun toTree(): List<Any?> = arrayIn(treeOf(this))

    final override fun view(): List<Any?> {
        val table = (codec() as TupleCodec<*>).table
        val values = values()
        val leading = table.all.takeWhile { values[it.index] !== it.unset }.map { it.valueIn(values[it.index]) }
        val rest = if (table.rest == null) emptyList<Any?>() else arrayIn(values.last())
        val later = table.all.drop(leading.size)
        val hasGap = later.any { rest.isNotEmpty() || values[it.index] !== it.unset }
        return if (hasGap) throw invalid("is not set, but a later item is").under(leading.size) else leading + rest
    }
}

abstract class TupleCodec<T : TupleModel>(
    typeKey: String?,
    version: String,
) : FieldsCodec<T>(typeKey, version, emptyList<Any?>()) {
    final override fun body(): TreeCodec<T> = Body(table)

    private inner class Body(
        private val table: FieldTable,
    ) : TreeCodec<T>() {
        override fun owns(member: WireModel): Boolean = member is TupleModel && member.codec() === this@TupleCodec

        override fun read(input: WireInput): T {
            // A wrong size is the first fault, and only a tree tells it in advance.
            (input.raw() as? List<*>)?.let { checkSize(it.size) }
            val values = FieldReader(table)
            val rest = ArrayList<Any?>()
            var size = 0
            input.forEachItem {
                val value = codecAt(size).read(input)
                if (size < table.all.size) values[table.all[size]] = value else rest += value
                size++
            }
            checkSize(size)
            values.rest = rest
            return model(values)
        }

        override fun write(
            value: T,
            output: WireOutput<*>,
        ) {
            val items = value.view()
            output.inArray(items.size) { items.forEachIndexed { index, item -> at(index) { codecAt(index).write(item, output) } } }
        }

        private fun codecAt(index: Int): TreeCodec<Any?> = table.all.getOrNull(index)?.codec ?: table.rest ?: throw tooLong()

        private fun tooLong() = invalid("must have at most ${table.all.size} items")

        private fun checkSize(size: Int) {
            if (size < table.required) throw invalid("must have at least ${table.required} items")
            if (size > table.all.size && table.rest == null) throw tooLong()
        }
    }
}
