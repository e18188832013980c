% Each file in programs/ states its answers, or ERROR, after `%Expected outcome:`. `%Message:` lines give parts of the
% error.

:- use_module(support).

program(File) :-
    source_path('tests/programs/*.pl', Pattern),
    expand_file_name(Pattern, Files),
    member(File, Files).

expected(Lines, Expected) :-
    once(append(_, ["%Expected outcome:"|Rest], Lines)),
    once(( append(Block, [After|_], Rest), \+ string_concat("% ", _, After) )),
    (   Block == ["% ERROR"]
    ->  Expected = error
    ;   maplist([Line, Answer]>>( string_concat("% ", Text, Line), answer(" ", Text, Answer) ), Block, Expected)
    ).

answer(Separator, Line, Atom-Probability) :-
    string_concat(Left, Number, Line),
    string_concat(Atom, Separator, Left),
    \+ sub_string(Number, _, _, _, " "),
    number_string(Probability, Number),
    !.

:- begin_tests(programs).

test(outcome, forall(program(File))) :-
    read_file_to_string(File, Text, []),
    split_string(Text, "\n", "", Lines),
    expected(Lines, Expected),
    (   Expected == error
    ->  hunch([run, File], 1, "", Message),
        findall(Part, ( member(Line, Lines), string_concat("%Message: ", Part, Line) ), Parts),
        assertion(Parts \== []),
        contains(Message, Parts)
    ;   hunch([run, File], 0, Output, Message),
        split_string(Output, "\n", "", Printed),
        convlist(answer(": "), Printed, Found),
        assertion(same_distribution(Found, Expected)),
        assertion(Message == "")
    ).

:- end_tests(programs).
