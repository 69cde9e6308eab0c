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
}

/** A model that holds other values, which count towards the limit on nesting. */
abstract class CompositeModel : WireModel {
    internal abstract fun toTree(walk: Walk): Any?
}
