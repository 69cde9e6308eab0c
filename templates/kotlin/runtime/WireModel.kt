package runtime

import com.fasterxml.jackson.annotation.JsonValue
import com.fasterxml.jackson.databind.annotation.JsonDeserialize

/** A generated record, tuple, enum or union. Any `ObjectMapper` reads and writes it as its codec does. */
@JsonDeserialize(using = ModelDeserializer::class)
interface WireModel {
    /** This value as plain maps, lists and scalars. */
    @JsonValue
    fun toTree(): Any?

    fun toJson(): String = JsonTree.write(this)

    /** JSON in UTF-8. */
    fun toJsonBytes(): ByteArray = JsonOutput.utf8().write(Codecs.JSON, this)
}

/** A model that holds other values. */
abstract class CompositeModel(
    @Transient private val own: TreeCodec<*>,
) : WireModel {
    internal fun codec(): TreeCodec<Any?> = own

    /** What it is on the wire, one level deep. */
    internal abstract fun view(): Any?
}
