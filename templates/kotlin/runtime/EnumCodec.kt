package runtime

/** The codec of an enum of strings or of integers. */
abstract class EnumCodec<T : WireModel>(
    typeKey: String?,
    version: String,
    members: List<T>,
) : DefinitionCodec<T>(typeKey, version) {
    private val byValue = members.associateBy { it.toTree() }

    final override fun readBody(
        tree: Any?,
        walk: Walk,
    ): T = byValue[textOf(tree) ?: longOf(tree)] ?: throw invalid("must be one of ${byValue.keys.joinToString(limit = 20)}")
}
