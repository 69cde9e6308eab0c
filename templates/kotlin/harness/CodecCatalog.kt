package runtime

/** The codecs of one version of a protocol, by the keys of their types. */
abstract class CodecCatalog(
    val protocol: String,
    val version: String,
) {
    private val added = HashMap<String?, DefinitionCodec<*>>()
    private val nullableKeys = HashSet<String?>()

    /** The one with no key decodes any message. */
    val codecs: Map<String?, DefinitionCodec<*>> by lazy { added.also { declare() } }

    protected abstract fun declare()

    /** With [nullable], a whole message of this type may be null. */
    protected fun add(
        codec: DefinitionCodec<*>,
        nullable: Boolean = false,
    ) {
        added[codec.typeKey] = codec
        if (nullable) nullableKeys += codec.typeKey
    }

    /** Decodes a message with the typed model, and encodes that as JSON. */
    @Suppress("UNCHECKED_CAST")
    fun roundTrip(
        type: String?,
        decode: (TreeCodec<Any?>) -> Any?,
    ): String {
        val codec = codecs.getValue(type) as DefinitionCodec<Any?>
        if (type !in nullableKeys) return codec.toJson(decode(codec))
        return decode(Codecs.nullable(codec))?.let(codec::toJson) ?: "null"
    }
}
