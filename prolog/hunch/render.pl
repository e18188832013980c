:- module(hunch_render,
          [ print_explanation/3,        % +Goal, +Probability, +Tree
            print_changes/2             % +Goal, +Changes
          ]).

/** <module> Explanations in a terminal
*/

:- use_module(declarations, [value/2]).
:- use_module(explain/source).
:- use_module(explain/text).
:- use_module(explain/view).
:- autoload(library(ansi_term), [ansi_format/3]).
:- autoload(library(apply), [maplist/2, maplist/3, maplist/4]).
:- autoload(library(lists), [append/2, append/3, list_to_set/2, max_list/2, member/2, nth1/3]).
:- autoload(library(solution_sequences), [limit/2]).

%!  print_explanation(+Goal, +Probability:float, +Tree) is det.

print_explanation(Goal0, Probability, Tree0) :-
    named_variables(Goal0-Tree0, Goal-Tree),
    term_text(Goal, Text),
    format('~s has probability ~6g~n~n', [Text, Probability]),
    print_node(Tree, '', ''),
    tree_sources(Tree, Sources),
    print_sources(Sources),
    draw_pictures(Tree).

%!  print_changes(+Goal, +Changes:list) is det.

print_changes(Goal, Changes) :-
    term_text(Goal, Text),
    (   Changes == []
    ->  format('~s holds already, so no label has to change~n', [Text])
    ;   length(Changes, Count),
        counted(Count, change, Size),
        format('~s would hold after ~s~n~n', [Text, Size]),
        findall(choice(Outcome, P, revised(Prediction, Q)), member(change(Prediction, Q, Outcome, P), Changes), Nodes),
        forall(member(Node, Nodes), print_node(Node, '', '')),
        draw_pictures(goal(Goal, Nodes))
    ).

print_node(Node, Branch, Indent) :-
    once(node_view(Node, [Style-Text|Spans], Children)),
    paint(branch, Branch),
    paint(Style, Text),
    maplist(print_span, Spans),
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

print_span(Style-Text) :-
    (   Style = place(_)
    ->  paint(Style, '   % ')
    ;   Style == remark
    ->  write(', ')
    ;   write('   ')
    ),
    paint(Style, Text).

paint(Style, Text) :-
    (   Text \== '',
        stream_property(current_output, tty(true)),
        \+ ( getenv('NO_COLOR', Value), Value \== '' ),
        colour(Style, Colour)
    ->  ansi_format(Colour, '~w', [Text])
    ;   write(Text)
    ).

colour(rule, fg(cyan)).
colour(predicted, fg(green)).
colour(revised, [bold, fg(yellow)]).
colour(fixed, fg(magenta)).
colour(number, bold).
colour(for, [bold, fg(green)]).
colour(against, [bold, fg(red)]).
colour(place(_), faint).
colour(branch, faint).

print_sources([]) :- !.
print_sources(Sources) :-
    findall(Place-Text,
            ( member(source(File:_, Lines), Sources), member(Line-Text, Lines), place_text(File:Line, Place) ),
            All),
    list_to_set(All, Listing),
    findall(Length, ( member(Place-_, Listing), string_length(Place, Length) ), Lengths),
    max_list(Lengths, Width),
    nl,
    forall(member(Place-Text, Listing),
           ( format(string(Margin), '~s~t~*|  ', [Place, Width]), paint(place(_), Margin), writeln(Text) )).

% As many as fit side by side, and the revised ones first.
draw_pictures(Tree) :-
    findall(Row,
            ( ( Verdict = revised(_, _) ; true ),
              tree_node(Tree, Node),
              node_verdict(Node, Outcome, _, Verdict),
              term_row(Outcome, Row)
            ),
            Read),
    list_to_set(Read, Rows),
    findall(Lines, limit(3, ( member(Row, Rows), picture(Row, Lines) )), Pictures),
    (   Pictures == []
    ->  true
    ;   nl,
        maplist(length, Pictures, Heights),
        max_list(Heights, Height),
        forall(between(1, Height, Number), print_line(Pictures, Number))
    ).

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
    term_text(Row, Caption),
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
