package runtime

/** The codec of an enum of strings or of integers. */
abstract class EnumCodec<T>(
    typeKey: String?,
    version: String,
    private val members: List<T>,
) : LazyCodec<T>(typeKey, version) where T : Enum<T>, T : WireModel {
    final override fun texts(): List<String> = members.mapNotNull { it.toTree() as? String }

    final override fun body(): TreeCodec<T> =
        object : TreeCodec<T>() {
            private val byValue = members.associateByTo(HashMap()) { it.toTree() }
            private val keys = members.map { (it.toTree() as? String)?.let { text -> KnownText(text) } }.toTypedArray()

            override fun owns(member: WireModel): Boolean = member.javaClass == members[0].javaClass

            override fun read(input: WireInput): T =
                byValue[input.value] ?: byValue[textOf(input.value) ?: longOf(input.value)] ?: throw unknown()

            private fun unknown() = invalid("must be one of ${byValue.keys.joinToString(limit = 20)}")

            override fun write(
                value: T,
                output: WireOutput<*>,
            ) = keys[value.ordinal]?.let(output::string) ?: FreeFormCodec.write(value.toTree(), output)
        }
}

/** The codec of an enum that keeps a member which it does not know. */
abstract class OpenEnumCodec<T : WireModel, V>(
    typeKey: String?,
    version: String,
    private val inner: TreeCodec<V>,
) : LazyCodec<T>(typeKey, version) {
    protected abstract fun create(value: V): T

    final override fun body(): TreeCodec<T> =
        object : TreeCodec<T>() {
            override fun owns(member: WireModel): Boolean = member.javaClass == this@OpenEnumCodec.javaClass.enclosingClass

            override fun read(input: WireInput): T = create(inner.read(input))

            override fun write(
                value: T,
                output: WireOutput<*>,
            ) = FreeFormCodec.write(value.toTree(), output)
        }
}
