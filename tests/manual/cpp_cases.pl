% Prints each C++ block of the manual as a test case, whose fixture in tests/host/manual.cpp has the name of its page.

:- use_module(markdown).

:- initialization(print_cases, main).

print_cases :-
    set_stream(user_output, encoding(utf8)),
    writeln('// NOLINTBEGIN'),
    forall(( page(Name, Path), call_nth(block(Path, cpp, _, Lines), Count) ), print_case(Name, Count, Lines)),
    writeln('// NOLINTEND').

% Blocks are counted, as their line numbers would make every change of the prose compile the tests again.
print_case(Name, Count, Lines) :-
    partition([Line]>>string_concat("#include", _, Line), Lines, Includes, Statements),
    maplist(writeln, Includes),
    format('TEST_CASE_FIXTURE(manual::~w, "manual: C++ block ~d of ~w") {~n', [Name, Count, Name]),
    maplist(writeln, Statements),
    writeln('check();\n}').
