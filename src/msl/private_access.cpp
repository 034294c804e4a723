#include "msl/private_access.h"

namespace msl
{
namespace
{

void set_plain_old_data(CXXRecordDecl &definition);
void call_late_parser(Parser &parser, LateParsedTemplate &body);

// C++ does not check access to the arguments of an explicit instantiation.
template <auto definition_data, auto late_parser> struct Access {
    friend void set_plain_old_data(CXXRecordDecl &definition)
    {
        (definition.*definition_data)().PlainOldData = true;
    }

    friend void call_late_parser(Parser &parser, LateParsedTemplate &body)
    {
        late_parser(&parser, body);
    }
};
template struct Access<&CXXRecordDecl::data, &Parser::LateTemplateParserCallback>;

} // namespace

void mark_as_plain_data(CXXRecordDecl &definition)
{
    set_plain_old_data(definition);
}

void parse_delayed_body(Parser &parser, LateParsedTemplate &body)
{
    call_late_parser(parser, body);
}

} // namespace msl
