package runtime

/** One row of a field table. */
data class FieldInfo(
    /** The field's key on the wire. */
    val key: String,
    /** The name of its property. */
    val name: String,
    /** The Kotlin type of its value when it is set. */
    val type: String,
    val required: Boolean = false,
    /** The schema's default as a plain tree. `Present(null)` is a null default. */
    val default: Maybe<Any?> = Absent,
)
