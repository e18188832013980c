#include "prolog/foreign/term.hpp"

namespace hunch::foreign {

namespace {

struct Box {
    std::shared_ptr<void> object;
    const std::type_info* type;
};

PL_blob_t& box_type() {
    static PL_blob_t type = [] {
        PL_blob_t fields{};
        fields.magic = PL_BLOB_MAGIC;
        fields.flags = PL_BLOB_NOCOPY;
        fields.name = "hunch";
        fields.release = [](atom_t blob) {
            delete static_cast<Box*>(PL_blob_data(blob, nullptr, nullptr));
            return 1;
        };
        return fields;
    }();
    return type;
}

Box* find_box(Term term) {
    void* data = nullptr;
    PL_blob_t* type = nullptr;
    return PL_get_blob(term.handle(), &data, nullptr, &type) != 0 && type == &box_type() ? static_cast<Box*>(data)
                                                                                         : nullptr;
}

Box& box_of(Term term) {
    Box* const box = find_box(term);
    if (box == nullptr) {
        PL_type_error("hunch_handle", term.handle());
        throw PendingException();
    }
    return *box;
}

std::string text_of(Term term, unsigned conversions) {
    const TextScope scope;
    char* bytes = nullptr;
    std::size_t length = 0;
    require(PL_get_nchars(term.handle(), &length, &bytes, conversions | REP_UTF8 | CVT_EXCEPTION | BUF_DISCARDABLE) !=
            0);
    return {bytes, length};
}

} // namespace

std::string Atom::text() const {
    const Term term;
    require(PL_put_atom(term.handle(), handle) != 0);
    return term.as<std::string>();
}

Term Term::argument(std::size_t index) const {
    const Term result;
    require(PL_get_arg(index, handle_, result.handle_) != 0 || PL_type_error("compound", handle_) != 0);
    return result;
}

std::string Term::name() const {
    Atom name{};
    require(PL_get_name_arity(handle_, &name.handle, nullptr) != 0 || PL_type_error("callable", handle_) != 0);
    return name.text();
}

std::string Term::written() const { return text_of(*this, CVT_WRITEQ); }

std::string Term::shown() const {
    const Term text, list;
    require(list.unify(std::vector{compound("quoted", true), compound("max_depth", 12)}));
    const Term goal = compound("format", compound("string", text), "~W", std::vector{*this, list});
    require(PL_call(goal.handle(), nullptr) != 0);
    return text.as<std::string>();
}

bool Term::unify(const std::string& text) const {
    const TextScope scope;
    return PL_unify_chars(handle_, PL_ATOM | REP_UTF8, text.size(), text.data()) != 0;
}

bool Term::unify_handle(std::shared_ptr<void> object, const std::type_info& type) const {
    auto* box = new Box{.object = std::move(object), .type = &type};
    return PL_unify_blob(handle_, box, sizeof(Box), &box_type()) != 0;
}

bool Term::holds(const std::type_info& type) const {
    const Box* const box = find_box(*this);
    return box != nullptr && box->object && *box->type == type;
}

const std::shared_ptr<void>& Term::handled(const std::type_info& type) const {
    const Box& box = box_of(*this);
    require((box.object && *box.type == type) || PL_existence_error("hunch_handle", handle_) != 0);
    return box.object;
}

void Term::release() const { box_of(*this).object.reset(); }

void read(Term term, Atom& value) { require(PL_get_atom_ex(term.handle(), &value.handle) != 0); }

void read(Term term, bool& value) {
    int truth = 0;
    require(PL_get_bool_ex(term.handle(), &truth) != 0);
    value = truth != 0;
}

void read(Term term, double& value) { require(PL_get_float_ex(term.handle(), &value) != 0); }

void read(Term term, std::string& value) { value = text_of(term, CVT_ATOM | CVT_STRING); }

void read(Term term, std::filesystem::path& value) {
    const TextScope scope;
    char* name = nullptr;
    require(PL_get_file_name(term.handle(), &name, PL_FILE_OSPATH) != 0);
    value = name;
}

functor_t functor(const char* name, std::size_t arity) {
    const TextScope scope;
    const atom_t atom = PL_new_atom_mbchars(REP_UTF8, static_cast<std::size_t>(-1), name);
    require(atom != 0);
    const functor_t result = PL_new_functor(atom, arity);
    PL_unregister_atom(atom); // the functor keeps it, and the count of references is of few bits
    return result;
}

void raise(Term ball) {
    PL_raise_exception(ball.handle());
    throw PendingException();
}

} // namespace hunch::foreign
