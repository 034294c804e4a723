// os_log. The arguments are flattened into words, and the host formats them.
#pragma once

namespace metal {

namespace __logging {

void print(constant char *format, const ulong *words, uint count) __BUILTIN("sprue.log");

template <class T> void append(ulong *&next, T value)
{
    static_assert(__is_scalar(T) || __is_vector<T>, "os_log prints only scalars and vectors");
    if constexpr (__is_vector<T>) {
        for (int i = 0; i < __width<T>; i++)
            append(next, value[i]);
    } else if constexpr (__is_floating_point(T)) {
        *next++ = as_type<uint>(float(value));
    } else {
        *next++ = ulong(value);
    }
}

template <class... Values> void log(const char *format, Values... values)
{
    constexpr uint count = (0 + ... + __width<Values>);
    ulong words[count + 1];
    ulong *next = words;
    (append(next, values), ...);
    print((constant char *)format, words, count);
}

} // namespace __logging

enum log_type { log_type_debug, log_type_info, log_type_default, log_type_error, log_type_fault };

// Every message is printed, so its level, subsystem and category play no part.
struct os_log {
    constexpr os_log(const char *subsystem, const char *category) {}

    template <class... Values>
    void log_with_type(log_type, const char *format, Values... values) const
    {
        __logging::log(format, values...);
    }

#define __LEVEL(name)                                                                              \
    template <class... Values> void name(const char *format, Values... values) const               \
    {                                                                                              \
        __logging::log(format, values...);                                                         \
    }
    __LEVEL(log_debug);
    __LEVEL(log_info);
    __LEVEL(log);
    __LEVEL(log_error);
    __LEVEL(log_fault);
#undef __LEVEL
};

constexpr os_log os_log_default(nullptr, nullptr);

} // namespace metal
