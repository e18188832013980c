:- module(hunch_render,
          [ print_explanation/3         % +Goal, +Probability, +Tree
          ]).

/** <module> Explanations as text
*/

:- use_module(analysis, [mentions_rows/1]).
:- use_module(declarations, [value/2]).
:- autoload('gabl/messages', [word_text/2]).
:- autoload(library(ansi_term), [ansi_format/3]).
:- autoload(library(apply), [maplist/3, maplist/4]).
:- autoload(library(lists), [append/2, append/3, list_to_set/2, max_list/2, member/2, nth1/3]).
:- autoload(library(occurs), [sub_term/2]).
:- autoload(library(solution_sequences), [limit/2]).

%!  print_explanation(+Goal, +Probability:float, +Tree) is det.

print_explanation(Goal0, Probability, Tree0) :-
    copy_term_nat(Goal0-Tree0, Goal-Tree),
    numbervars(Goal-Tree, 0, _, [singletons(true)]),
    write_goal(Goal),
    format(' has probability ~6g~n~n', [Probability]),
    print_tree(Tree),
    draw_pictures(Tree).

write_goal(Goal) :-
    write_term(Goal, [quoted(true), numbervars(true), spacing(next_argument), portray(true), max_depth(60)]).

%!  print_tree(+Tree) is det.

print_tree(Tree) :-
    print_node(Tree, '', '').

print_node(note(Format, Arguments), Branch, _) :-
    !,
    write(Branch),
    format(Format, Arguments),
    nl.
print_node(Tree, Branch, Indent) :-
    arg(1, Tree, Goal),
    write(Branch),
    write_goal(Goal),
    annotate(Tree, Children),
    nl,
    forall(append(_, [Child|Later], Children), print_child(Child, Later, Indent)).

print_child(Child, Later, Indent) :-
    (   Later == []
    ->  Twig = '`- ', Below = '   '
    ;   Twig = '|- ', Below = '|  '
    ),
    atom_concat(Indent, Twig, Branch),
    atom_concat(Indent, Below, Deeper),
    print_node(Child, Branch, Deeper).

annotate(goal(_, Children), Children).
annotate(rule(_, File:Line, Children), Children) :-
    file_base_name(File, Name),
    ansi_format(faint, '   % ~w:~w', [Name, Line]).
annotate(push(_, Where, Amount), Children) :-
    ( Amount > 0 -> Sign = + ; Sign = - ),
    ( abs(Amount) =:= inf -> Size = certain ; format(atom(Size), '~3g', [abs(Amount)]) ),
    ansi_format(bold, '   ~w~w', [Sign, Size]),
    annotate(rule(_, Where, []), Children).
annotate(entry(Goal, Probability, read(Seen, Confidence), Edits, RunnersUp), Notes) :-
    arg(1, Goal, Entry),
    maplist(word_text, [Seen, Entry], [SeenText, EntryText]),
    findall(Note,
            (   Note = note('read ~q   ~3g', [SeenText, Confidence])
            ;   Note = note('chose ~q   ~3g', [EntryText, Probability])
            ;   member(Edit, Edits),
                edit_note(Edit, Note)
            ;   member(Other-P, RunnersUp),
                word_text(Other, Text),
                Note = note('runner-up ~q   ~3g', [Text, P])
            ),
            Notes).
annotate(choice(_, Probability, Verdict), []) :-
    ansi_format(bold, '   ~3g', [Probability]),
    (   Verdict = revised(Prediction, Confidence)
    ->  with_output_to(string(Text), write_goal(Prediction)),
        ansi_format(fg(yellow), ', revised from ~s at ~3g', [Text, Confidence])
    ;   true
    ).

edit_note(replace(At, Old, New), note('edit: replace ~q at ~d by ~q', [Old, At, New])).
edit_note(delete(At, Old), note('edit: delete ~q at ~d', [Old, At])).
edit_note(insert(At, New), note('edit: insert ~q before position ~d', [New, At])).

% As many as fit side by side, and the revised ones first.
draw_pictures(Tree) :-
    findall(Row, ( member(Verdict, [revised(_, _), predicted]), row_read(Tree, Verdict, Row) ), Read),
    list_to_set(Read, Rows),
    findall(Lines, limit(3, ( member(Row, Rows), picture(Row, Lines) )), Pictures),
    (   Pictures == []
    ->  true
    ;   nl,
        maplist(length, Pictures, Heights),
        max_list(Heights, Height),
        forall(between(1, Height, Number), print_line(Pictures, Number))
    ).

row_read(Tree, Verdict, Row) :-
    sub_term(Choice, Tree),
    subsumes_term(choice(_, _, Verdict), Choice),
    arg(1, Choice, Outcome),
    sub_term(Row, Outcome),
    compound(Row),
    compound_name_arguments(Row, _, [Index]),
    integer(Index),
    mentions_rows(Row).

print_line(Pictures, Number) :-
    findall(Line, ( member(Lines, Pictures), ( nth1(Number, Lines, Line) -> true ; Line = '' ) ), Parts),
    with_output_to(string(Text), forall(member(Part, Parts), format('~|~w~t~32+', [Part]))),
    split_string(Text, "", " ", [Core]),
    once(sub_string(Text, Start, Length, _, Core)),
    End is Start + Length,
    sub_string(Text, 0, End, _, Trimmed),
    writeln(Trimmed).

% A character is twice as tall as it is wide, so each shows two pixels.
picture(Row, [Caption|Lines]) :-
    catch(value(Row, Value), error(hunch_error(_), _), fail),
    ( Value = [Pixels] -> true ; Pixels = Value ),
    Pixels = [[Corner|Top]|_],
    number(Corner),
    length(Top, Width),
    between(4, 31, Width),
    append(Pixels, All),
    max_list(All, Brightest),
    Brightest > 0,
    format(atom(Caption), '~q', [Row]),
    findall(Line,
            ( nth1(Number, Pixels, Upper),
              Number mod 2 =:= 1,
              Next is Number + 1,
              ( nth1(Next, Pixels, Lower) -> true ; Lower = Upper ),
              maplist(shade(Brightest), Upper, Lower, Characters),
              atomic_list_concat(Characters, Line)
            ),
            Lines).

shade(Brightest, Upper, Lower, Character) :-
    Level is max(0, round(9 * (Upper + Lower) / (2 * Brightest))),
    sub_atom(' .:-=+*#%@', Level, 1, _, Character).
