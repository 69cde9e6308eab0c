package runtime

import com.fasterxml.jackson.core.JsonParser
import com.fasterxml.jackson.core.JsonToken
import com.fasterxml.jackson.databind.BeanProperty
import com.fasterxml.jackson.databind.DeserializationContext
import com.fasterxml.jackson.databind.JsonDeserializer
import com.fasterxml.jackson.databind.deser.ContextualDeserializer

/** Hands the value that Jackson 2 is reading to the companion codec of the model that it wants. */
internal class ModelDeserializer(
    private val model: Class<*> = WireModel::class.java,
) : JsonDeserializer<Any?>(),
    ContextualDeserializer {
    private val codec by lazy { model.getField("Codec").get(null) as TreeCodec<*> }

    override fun createContextual(
        context: DeserializationContext,
        property: BeanProperty?,
    ): JsonDeserializer<*> = ModelDeserializer(context.contextualType.rawClass)

    override fun deserialize(
        parser: JsonParser,
        context: DeserializationContext,
    ): Any? {
        val token = parser.currentToken()
        // A deserializer around this one may have entered the object already.
        val isEntered = token == JsonToken.FIELD_NAME || token == JsonToken.END_OBJECT
        if (isEntered) return codec.readTree(context.readValue(parser, Any::class.java), mayBeRounded = true)
        return codec.fromTree(JsonInput(parser).apply { moveTo(token) }.readTree())
    }
}
