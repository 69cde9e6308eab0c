package runtime

import com.fasterxml.jackson.core.JsonGenerator
import com.fasterxml.jackson.databind.BeanDescription
import com.fasterxml.jackson.databind.JsonSerializer
import com.fasterxml.jackson.databind.SerializationConfig
import com.fasterxml.jackson.databind.SerializationFeature
import com.fasterxml.jackson.databind.SerializerProvider
import com.fasterxml.jackson.databind.introspect.AnnotatedMember
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector
import com.fasterxml.jackson.databind.json.JsonMapper
import com.fasterxml.jackson.databind.module.SimpleModule
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier
import java.math.BigDecimal
import java.math.BigInteger
import java.time.Instant
import java.time.LocalDate
import java.time.OffsetDateTime
import java.time.ZonedDateTime
import java.util.UUID

/** Any JSON. It reads plain trees, and writes those, models and the user's own objects. */
internal object FreeFormCodec : TreeCodec<Any?>() {
    private val list = ListCodec(this)
    private val map = MapCodec(this)

    override fun read(input: WireInput): Any? =
        when (val value = input.value) {
            is String -> unicode(value)
            null, is Long, is Boolean -> value
            Unread.OBJECT -> map.read(input)
            Unread.ARRAY -> list.read(input)
            is Number -> held(value)
            else -> textOf(value) ?: throw invalid("is not a JSON value")
        }

    @Suppress("UNCHECKED_CAST")
    override fun write(
        value: Any?,
        output: WireOutput<*>,
    ) {
        when (value) {
            null -> output.nil()
            is String -> output.string(value)
            is Long -> output.long(value)
            is Boolean -> output.boolean(value)
            is Number -> writeNumber(value, output)
            is CompositeModel -> value.codec().write(value, output)
            is Map<*, *> -> map.write(value as Map<String, Any?>, output)
            is List<*> -> list.write(value, output)
            else -> write(viewOf(value), output)
        }
    }

    private fun writeNumber(
        value: Number,
        output: WireOutput<*>,
    ) {
        if (value is BigDecimal && value.scale() != 0) return output.decimal(inRange(value))
        when (val number = held(value)) {
            is Long -> output.long(number)
            is BigInteger -> output.unsigned(number)
            else -> output.double(number.toDouble())
        }
    }

    private fun held(value: Number): Number {
        val number = finite(value)
        return if (number is Long || number is Double || (number is BigInteger && number.isUnsignedLong())) number else exactDouble(number)
    }
}

/** One step towards a tree: a scalar, or a map or a list whose parts may need the same. */
internal fun viewOf(value: Any): Any? =
    when (value) {
        is Double, is Int, is Float, is Short, is Byte, is BigInteger, is BigDecimal -> value
        is CompositeModel -> value.view()
        is WireModel -> value.toTree()
        is OffsetDateTime, is Instant -> textOf(value)
        is ZonedDateTime -> dateTimeText(value.toOffsetDateTime())
        is LocalDate -> dateText(value)
        is UUID -> value.toString()
        is Collection<*> -> value.toList()
        is Array<*> -> value.asList()
        is ByteArray, is Maybe<*> -> throw invalid("is not a JSON value")
        else -> if (isJackson3Node(value.javaClass)) JsonTree.parse(value.toString()) else OwnObjects.treeOf(value)
    }

private fun isJackson3Node(type: Class<*>): Boolean =
    generateSequence(type, Class<*>::getSuperclass).any { it.name == "tools.jackson.databind.JsonNode" }

/** The user's classes, enums and `JsonNode`s, as Jackson writes them. */
private object OwnObjects {
    private val KNOWN = setOf(OffsetDateTime::class, Instant::class, ZonedDateTime::class, LocalDate::class).map { it.java }
    private val mapper =
        JsonMapper
            .builder()
            .annotationIntrospector(KotlinNames())
            .addModule(SimpleModule().setSerializerModifier(KnownTypes()))
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .build()

    fun treeOf(value: Any): Any? =
        try {
            mapper.convertValue(value, Any::class.java).also { require(it !== value) }
        } catch (error: IllegalArgumentException) {
            // Jackson's own exceptions may quote the value.
            val fault = generateSequence<Throwable>(error) { it.cause }.filterIsInstance<CodecException>().firstOrNull()
            throw CodecException(fault?.kind ?: CodecException.Kind.INVALID, "is a ${value.javaClass.name}, which has no JSON form here")
        }

    private class KnownTypes : BeanSerializerModifier() {
        override fun modifySerializer(
            config: SerializationConfig,
            bean: BeanDescription,
            serializer: JsonSerializer<*>,
        ): JsonSerializer<*> {
            val type = bean.beanClass
            return if (type in KNOWN || Maybe::class.java.isAssignableFrom(type) || isJackson3Node(type)) Views() else serializer
        }
    }

    private class Views : JsonSerializer<Any>() {
        override fun serialize(
            value: Any,
            generator: JsonGenerator,
            provider: SerializerProvider,
        ) = provider.defaultSerializeValue(viewOf(value), generator)
    }

    /** Java's rules would make `active` of the property `isActive`, and `id-pVg5ArA` of an `id` that is a value class. */
    private class KotlinNames : JacksonAnnotationIntrospector() {
        override fun findImplicitPropertyName(member: AnnotatedMember): String? {
            val owner = member.declaringClass
            if (member !is AnnotatedMethod ||
                !owner.isAnnotationPresent(Metadata::class.java)
            ) {
                return super.findImplicitPropertyName(member)
            }
            val getter = member.name.substringBefore('-')
            val names = owner.declaredFields.map { it.name }
            return names.find { getter == "get" + it.replaceFirstChar(Char::uppercaseChar) || (getter == it && it.startsWith("is")) }
        }
    }
}
