:- module(hunch_text,
          [ visible_text/2,             % +Text, -Visible
            term_text/2,                % @Term, -Text
            title_text/2,               % @Term, -Text
            place_text/2,               % +Where, -Text
            counted/3,                  % +Count, +Noun, -Text
            named_variables/2           % @Term, -Copy
          ]).

/** <module> Users' terms and names as text that is safe to show
*/

:- autoload(library(apply), [maplist/3]).

%!  visible_text(+Text, -Visible:string) is det.
%
%   Writes as an escape each character that could steer a terminal, or reorder the text around it.

visible_text(Text, Visible) :-
    atom_codes(Text, Codes),
    maplist(visible_character, Codes, Parts),
    atomics_to_string(Parts, Visible).

visible_character(Code, Part) :-
    (   is_control(Code)
    ->  format(string(Part), '\\x~16R\\', [Code])
    ;   char_code(Part, Code)
    ).

is_control(Code) :-
    (   Code < 0x7F
    ->  Code < 0x20
    ;   ( Code < 0xA0 ; between(0x2028, 0x202E, Code) ; between(0x2066, 0x2069, Code) )
    ->  true
    ).

%!  term_text(@Term, -Text:string) is det.

term_text(Term, Text) :-
    named_variables(Term, Named),
    Options = [quoted(true), numbervars(true), spacing(next_argument), portray(true), max_depth(60), module(hunch)],
    format(string(Written), '~W', [Named, Options]),
    visible_text(Written, Text).

%!  title_text(@Term, -Text:string) is det.
%
%   A long term loses its middle, since a goal often ends with its label.

title_text(Term, Text) :-
    term_text(Term, Whole),
    (   sub_string(Whole, 140, _, 0, _)
    ->  sub_string(Whole, 0, 70, _, Start),
        sub_string(Whole, _, 60, 0, End),
        atomics_to_string([Start, " \u2026 ", End], Text)
    ;   Text = Whole
    ).

%!  named_variables(@Term, -Copy) is det.

named_variables(Term, Copy) :-
    copy_term_nat(Term, Copy),
    numbervars(Copy, 0, _, [singletons(true)]).

%!  place_text(+Where, -Text:string) is det.
%
%   The folder is left out: it is long, and a page may be passed on.

place_text(File:Line, Text) :-
    ( sub_atom(File, 0, _, _, 'user://') -> Name = user ; file_base_name(File, Name) ),
    format(string(Place), '~w:~w', [Name, Line]),
    visible_text(Place, Text).

%!  counted(+Count:integer, +Noun:atom, -Text:string) is det.

counted(Count, Noun, Text) :-
    ( Count =:= 1 -> Ending = '' ; Ending = s ),
    format(string(Text), '~D ~w~w', [Count, Noun, Ending]).
