package runtime

/** An optional field that may also hold null: [Absent], `Present(null)` or `Present(value)`. */
sealed class Maybe<out T> {
    val isSet: Boolean get() = this is Present

    fun orNull(): T? = orElse(null)
}

/** The field is not set, and is not written. */
data object Absent : Maybe<Nothing>()

/** The field is set, and is written even if [value] is null. */
data class Present<out T>(
    val value: T,
) : Maybe<T>()

/** The value if it is set, null included, and otherwise [fallback]. */
fun <T> Maybe<T>.orElse(fallback: T): T = if (this is Present) value else fallback
