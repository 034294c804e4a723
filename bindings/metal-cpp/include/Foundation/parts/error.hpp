#pragma once

#include "collections.hpp"
#include "string.hpp"

namespace NS
{

using ErrorDomain = String *;
using ErrorUserInfoKey = String *;

inline ErrorUserInfoKey const LocalizedDescriptionKey = MTLSTR("NSLocalizedDescription");
inline ErrorUserInfoKey const LocalizedFailureReasonErrorKey = MTLSTR("NSLocalizedFailureReason");
inline ErrorUserInfoKey const LocalizedRecoverySuggestionErrorKey =
    MTLSTR("NSLocalizedRecoverySuggestion");

class Error : public Copying<Error>
{
public:
    static Error *error(ErrorDomain domain, Integer code, const Dictionary *userInfo)
    {
        return alloc()->init(domain, code, userInfo)->autorelease();
    }

    using Copying::init;

    Error *init(ErrorDomain domain, Integer code, const Dictionary *userInfo)
    {
        domain_ = RetainPtr(domain);
        code_ = code;
        userInfo_ = Private::hold(userInfo);
        return this;
    }

    Integer code() const { return Private::isNull(this) ? 0 : code_; }

    ErrorDomain domain() const { return Private::isNull(this) ? nullptr : domain_.get(); }

    Dictionary *userInfo() const { return Private::isNull(this) ? nullptr : userInfo_.get(); }

    String *localizedDescription() const { return text(LocalizedDescriptionKey); }

    String *localizedFailureReason() const { return text(LocalizedFailureReasonErrorKey); }

    String *localizedRecoverySuggestion() const
    {
        return text(LocalizedRecoverySuggestionErrorKey);
    }

protected:
    String *describe() const override
    {
        auto orEmpty = [](String *part) { return std::string(part ? part->utf8String() : ""); };
        return String::from("Error Domain=" + orEmpty(domain()) + " Code=" + std::to_string(code_) +
                            " \"" + orEmpty(localizedDescription()) + '"')
            ->autorelease();
    }

private:
    String *text(ErrorUserInfoKey key) const
    {
        return userInfo() ? userInfo()->object<String>(key) : nullptr;
    }

    SharedPtr<String> domain_;
    Integer code_ = 0;
    SharedPtr<Dictionary> userInfo_;
};

} // namespace NS
