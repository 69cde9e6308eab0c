package runtime

/** An array whose first items each have a type of their own. */
abstract class TupleModel : CompositeModel() {
    protected abstract fun write(items: ItemWriter)

    final override fun toTree(): List<Any?> = toTree(Walk())

    final override fun toTree(walk: Walk): List<Any?> = walk.inside { ItemWriter(walk).also(::write).items }
}

abstract class TupleCodec<T : TupleModel>(
    typeKey: String?,
    version: String,
    private val sizes: IntRange,
) : DefinitionCodec<T>(typeKey, version) {
    protected abstract fun read(items: ItemReader): T

    final override fun readBody(
        tree: Any?,
        walk: Walk,
    ): T {
        val items = arrayIn(tree)
        if (items.size < sizes.first) throw invalid("must have at least ${sizes.first} items")
        if (items.size > sizes.last) throw invalid("must have at most ${sizes.last} items")
        return walk.inside { read(ItemReader(items, walk)) }
    }
}

class ItemReader internal constructor(
    private val items: List<*>,
    private val walk: Walk,
) {
    private var next = 0

    fun <T> required(codec: TreeCodec<T>): T = at(next) { codec.read(items[next], walk).also { next++ } }

    fun <T> optional(codec: TreeCodec<T>): T? = maybe(codec).orNull()

    fun <T> maybe(codec: TreeCodec<T>): Maybe<T> = if (next < items.size) Present(required(codec)) else Absent

    fun <T> rest(codec: TreeCodec<T>): List<T> = List(items.size - next) { required(codec) }
}

class ItemWriter internal constructor(
    private val walk: Walk,
) {
    internal val items = ArrayList<Any?>()
    private var hasGap = false

    fun required(value: Any?) {
        if (hasGap) throw invalid("is not set, but a later item is").under(items.size)
        items.add(at(items.size) { plain(value, walk, native = true) })
    }

    fun optional(value: Any?) {
        when (value) {
            null, is Absent -> hasGap = true
            is Present<*> -> required(value.value)
            else -> required(value)
        }
    }

    fun rest(extraItems: List<Any?>): Unit = extraItems.forEach(::required)
}
