:- module(hunch_source,
          [ tree_sources/2              % +Tree, -Sources
          ]).

/** <module> The source text of the rules in an explanation
*/

:- use_module(text, [visible_text/2]).
:- use_module(view, [tree_node/2]).
:- autoload(library(apply), [foldl/4]).
:- autoload(library(lists), [member/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- autoload(library(readutil), [read_line_to_string/2]).

%!  tree_sources(+Tree, -Sources:list) is det.
%
%   Sources has `source(File:Line, Lines)` for each clause, with `Number-Text` for each of its lines. A file that has
%   changed since it was loaded is left out, as its lines would mislead.

tree_sources(Tree, Sources) :-
    findall(File-Line, ( tree_node(Tree, Node), node_place(Node, File:Line) ), All),
    sort(All, Places),
    group_pairs_by_key(Places, Files),
    foldl(file_sources, Files, Sources, []).

node_place(rule(_, Where, _), Where).
node_place(push(_, Where, _), Where).
node_place(evidence(_, Where, _, _, _, _), Where).

file_sources(File-Lines, Sources, Rest) :-
    (   is_as_loaded(File)
    ->  setup_call_cleanup(open(File, read, In, [encoding(utf8), bom(true)]),
                           findall(source(File:Line, Text), ( member(Line, Lines), clause_lines(In, Line, Text) ),
                                   Sources, Rest),
                           close(In))
    ;   Sources = Rest
    ).

is_as_loaded(File) :-
    is_absolute_file_name(File),
    \+ sub_atom(File, _, _, _, '://'),          % as what is typed after [user] has
    exists_file(File),
    access_file(File, read),
    time_file(File, Now),
    \+ ( loaded_version(File, Then), abs(Now - Then) > 0.001 ).

loaded_version(File, Time) :-
    ( source_file_property(File, modified(Time)) ; source_file_property(_, includes(File, Time)) ),
    Time > 0.

% The reader finds the end of the clause, even if it lacks the operators to make sense of it.
clause_lines(In, First, Lines) :-
    skip_to_line(In, First),
    stream_property(In, position(Start)),
    ignore(read_term(In, _, [syntax_errors(quiet)])),
    line_count(In, After),
    ( line_position(In, 0) -> End is max(First, After - 1) ; End = After ),
    Last is min(End, First + 39),
    set_stream_position(In, Start),
    findall(Number-Text, ( between(First, Last, Number), next_line(In, Text) ), Lines),
    set_stream_position(In, Start),
    Lines \== [].

skip_to_line(In, Line) :-
    (   line_count(In, Here),
        Here >= Line
    ->  true
    ;   \+ at_end_of_stream(In),
        skip(In, 0'\n),
        skip_to_line(In, Line)
    ).

next_line(In, Text) :-
    read_line_to_string(In, Line),
    string(Line),
    ( sub_string(Line, 0, 400, _, Start) -> string_concat(Start, " ...", Short) ; Short = Line ),
    atomic_list_concat(Parts, '\t', Short),
    atomic_list_concat(Parts, '    ', Spaced),
    visible_text(Spaced, Text).
