#pragma once

#include "string.hpp"

#include <climits>
#include <cstring>
#include <unistd.h>

namespace NS
{

// Only file URLs.
class URL : public Copying<URL>
{
public:
    static URL *fileURLWithPath(const String *path)
    {
        return alloc()->initFileURLWithPath(path)->autorelease();
    }

    using Copying::init;

    URL *initFileURLWithPath(const String *path)
    {
        path_ = path ? path->utf8String() : "";
        return this;
    }

    // From "file:///a%20b", or a bare path.
    URL *init(const String *text)
    {
        const std::string scheme = "file://";
        initFileURLWithPath(text);
        if (path_.compare(0, scheme.size(), scheme) == 0)
            path_.erase(0, scheme.size());
        for (std::size_t at = 0; (at = path_.find('%', at)) != std::string::npos; at++) {
            std::string digits = path_.substr(at + 1, 2);
            if (std::strspn(digits.c_str(), "0123456789abcdefABCDEF") == 2)
                path_.replace(at, 3, 1, char(std::strtol(digits.c_str(), nullptr, 16)));
        }
        return this;
    }

    const char *fileSystemRepresentation() const { return path_.c_str(); }

private:
    std::string path_;
};

// The main bundle is the program's folder.
class Bundle : public Referencing<Bundle>
{
public:
    static Bundle *mainBundle()
    {
        static Bundle *const bundle = new Bundle;
        return bundle;
    }

    String *executablePath() const { return executable_.get(); }

    String *bundlePath() const { return folder_.get(); }

    String *resourcePath() const { return folder_.get(); }

    URL *bundleURL() const { return URL::fileURLWithPath(bundlePath()); }

    URL *resourceURL() const { return bundleURL(); }

private:
    Bundle()
    {
        char bytes[PATH_MAX];
        ssize_t size = readlink("/proc/self/exe", bytes, sizeof bytes);
        std::string path(bytes, size > 0 ? size : 0);
        executable_ = TransferPtr(String::from(path));
        folder_ = TransferPtr(String::from(path.substr(0, path.rfind('/'))));
    }

    SharedPtr<String> executable_;
    SharedPtr<String> folder_;
};

} // namespace NS
