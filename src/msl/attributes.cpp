#include "msl/attributes.h"

#include "msl/diagnostics.h"
#include "msl/positions.h"

namespace msl
{
namespace
{

enum class Form { UNKNOWN, CXX, PLAIN, NUMBER, TEXT };

constexpr StringRef cxx_attributes[] = {
    "assume",       "carries_dependency", "deprecated", "fallthrough", "likely",
    "maybe_unused", "no_unique_address",  "nodiscard",  "noreturn",    "unlikely",
};

constexpr StringRef number_attributes[] = {
    "buffer",  "function_constant", "id",          "max_total_threads_per_threadgroup",
    "sampler", "texture",           "threadgroup",
};

// Most are for other stages. Their arguments, if any, are dropped.
constexpr StringRef plain_attributes[] = {
    "accept_intersection",
    "alias_implicit_imageblock",
    "alias_implicit_imageblock_color",
    "amplification_count",
    "amplification_id",
    "attribute",
    "barycentric_coord",
    "base_instance",
    "base_vertex",
    "center_no_perspective",
    "center_perspective",
    "centroid_no_perspective",
    "centroid_perspective",
    "clip_distance",
    "color",
    "continue_search",
    "curve_parameter",
    "depth",
    "direction",
    "distance",
    "early_fragment_tests",
    "flat",
    "fragment",
    "front_facing",
    "function_groups",
    "geometry_id",
    "geometry_intersection_function_table_offset",
    "imageblock_data",
    "index",
    "instance_id",
    "intersection",
    "invariant",
    "kernel",
    "max_distance",
    "max_total_threadgroups_per_mesh_grid",
    "mesh",
    "min_distance",
    "object",
    "object_to_world_transform",
    "opaque",
    "origin",
    "patch",
    "patch_id",
    "payload",
    "pixel_position_in_tile",
    "pixels_per_tile",
    "point_coord",
    "point_size",
    "position",
    "position_in_patch",
    "post_depth_coverage",
    "primitive_culled",
    "primitive_id",
    "raster_order_group",
    "render_target_array_index",
    "required_threads_per_threadgroup",
    "sample_id",
    "sample_mask",
    "sample_no_perspective",
    "sample_perspective",
    "shared",
    "stage_in",
    "stencil",
    "stitchable",
    "tile_index",
    "time",
    "user",
    "user_annotation",
    "user_instance_id",
    "vertex",
    "vertex_id",
    "viewport_array_index",
    "visible",
    "world_space_direction",
    "world_space_origin",
    "world_to_object_transform",
};

Form form_of(StringRef name)
{
    if (llvm::is_contained(number_attributes, name))
        return Form::NUMBER;
    if (name == "host_name")
        return Form::TEXT;
    if (find_position(name) || llvm::is_contained(plain_attributes, name))
        return Form::PLAIN;
    return llvm::is_contained(cxx_attributes, name) ? Form::CXX : Form::UNKNOWN;
}

// The attribute that `name` seems a misspelling of, or "".
StringRef nearest_attribute(StringRef name)
{
    std::vector<StringRef> known = {"host_name"};
    llvm::append_range(known, number_attributes);
    llvm::append_range(known, plain_attributes);
    for (const Position &position : all_positions())
        known.push_back(position.name);
    StringRef nearest = *llvm::min_element(known, [&](StringRef a, StringRef b) {
        return name.edit_distance(a) < name.edit_distance(b);
    });
    return name.edit_distance(nearest) <= std::max<size_t>(name.size() / 3, 1) ? nearest : "";
}

// One attribute: the tokens from its name up to the comma or bracket after it.
struct Item {
    size_t first, end;
    Form form;
};

class AttributeRun
{
public:
    AttributeRun(const Tokens &in, TokenWriter &out, DiagnosticsEngine &diagnostics)
        : in(in), out(out), diagnostics(diagnostics)
    {
    }

    size_t rewrite(size_t first, bool is_in_parameters)
    {
        size_t end = read_items(first);
        if (items.empty() && end == first) { // malformed, as the parser will say
            out.copy(in[first]);
            return first + 1;
        }
        for (const Item &item : items) {
            if (item.form == Form::UNKNOWN)
                report_unknown(item, is_in_parameters);
            else if (item.form == Form::CXX)
                write_around(item.first, item.end, "[[", "]]");
        }
        // In `float distances [[clip_distance]] [2]`, Clang wants the bounds first.
        while (in[end].is(tok::l_square) && end < in.end()) {
            size_t bound = std::exchange(end, in.closer(end) + 1);
            write_around(bound, end, "", "");
        }
        // In `void blur [[host_name("b")]] (...)`, it wants the name last.
        bool follows_name =
            in[first - 1].is(tok::identifier) && in[end].is(tok::l_paren) &&
            llvm::none_of(items, [](const Item &item) { return item.form == Form::CXX; });
        if (follows_name)
            out.take_back();
        for (const Item &item : items)
            if (item.form != Form::UNKNOWN && item.form != Form::CXX)
                write_annotation(item);
        if (follows_name)
            out.copy(in[first - 1]);
        return end;
    }

private:
    const Tokens &in;
    TokenWriter &out;
    DiagnosticsEngine &diagnostics;
    SmallVector<Item> items;

    size_t read_items(size_t i)
    {
        while (in.opens_attribute(i)) {
            size_t close = in.closer(i + 1);
            if (in[close].isNot(tok::r_square) || in[close + 1].isNot(tok::r_square))
                break;
            for (size_t first = i + 2, end; first < close; first = end + 1) {
                end = in.skip_to(first, {tok::comma});
                bool is_clangs = in[first + 1].is(tok::coloncolon) || in.word(first).empty();
                if (end > first)
                    items.push_back({first, end, is_clangs ? Form::CXX : form_of(in.word(first))});
            }
            i = close + 2;
        }
        return i;
    }

    void write_around(size_t first, size_t end, StringRef before, StringRef after)
    {
        out.write(before, in[first].getLocation());
        for (size_t i = first; i < std::min(end, in.end()); i++)
            out.copy(in[i]);
        out.write(after, in[first].getLocation());
    }

    // Code ported from other languages has the likes of [[unroll]], which Apple only warns about.
    void report_unknown(const Item &item, bool is_in_parameters)
    {
        StringRef name = in.word(item.first), nearest = nearest_attribute(name);
        SourceLocation at = in[item.first].getLocation();
        if (!nearest.empty())
            report_error(diagnostics, at,
                         "unknown attribute '" + name + "'; did you mean '" + nearest + "'?");
        else if (is_in_parameters)
            report_error(diagnostics, at, "unknown attribute '" + name + "'");
        else
            report_warning(diagnostics, at, "unknown attribute '" + name + "' ignored");
    }

    void write_annotation(const Item &item)
    {
        StringRef name = in.word(item.first);
        SourceLocation at = in[item.first].getLocation();
        size_t arguments = item.first + 1; // with their parentheses
        bool is_bare = arguments == item.end;
        if (item.form != Form::PLAIN &&
            (in[arguments].isNot(tok::l_paren) || item.end < arguments + 3))
            return report_error(diagnostics, at, "attribute '" + name + "' needs an argument");
        if (!is_bare && (in[arguments].isNot(tok::l_paren) || in.closer(arguments) + 1 != item.end))
            return report_error(diagnostics, at, "expected ',' or ']]' after '" + name + "'");

        out.write("__attribute__((annotate(\"" + name + "\"", at);
        if (item.form == Form::TEXT) {
            write_around(arguments, item.end, ",", "");
        } else if (item.form == Form::NUMBER) {
            // An annotation must be constant, but this way it can carry an expression that is not.
            write_around(arguments, item.end, ", __builtin_constant_p", "");
            write_around(arguments, item.end, "? (long)", ": -1");
        }
        bool gives_value = name == "function_constant" || find_position(name);
        out.write(gives_value ? "), sprue_extern))" : ")))", at);
    }
};

} // namespace

size_t rewrite_attributes(const Tokens &in, size_t first, bool is_in_parameters, TokenWriter &out,
                          DiagnosticsEngine &diagnostics)
{
    return AttributeRun(in, out, diagnostics).rewrite(first, is_in_parameters);
}

const AnnotateAttr *find_attribute(const Decl *decl, StringRef name)
{
    const AnnotateAttr *last = nullptr;
    for (const AnnotateAttr *attribute : decl->specific_attrs<AnnotateAttr>())
        if (attribute->getAnnotation() == name)
            last = attribute;
    return last;
}

Expr *attribute_expression(const AnnotateAttr *attribute)
{
    Expr *argument =
        attribute->args_size() ? (*attribute->args_begin())->IgnoreImplicit() : nullptr;
    auto *carrier = dyn_cast_or_null<ConditionalOperator>(argument);
    return carrier ? carrier->getTrueExpr() : nullptr;
}

std::optional<int64_t> attribute_number(const AnnotateAttr *attribute, const ASTContext &context)
{
    const Expr *expression = attribute_expression(attribute);
    Expr::EvalResult result;
    if (!expression || expression->isValueDependent() ||
        !expression->EvaluateAsInt(result, context))
        return std::nullopt;
    return result.Val.getInt().getExtValue();
}

std::optional<std::string> attribute_text(const AnnotateAttr *attribute, ASTContext &context)
{
    const Expr *argument = attribute->args_size() ? *attribute->args_begin() : nullptr;
    if (!argument || !argument->getType()->isPointerType())
        return std::nullopt;
    return argument->tryEvaluateString(context);
}

} // namespace msl
