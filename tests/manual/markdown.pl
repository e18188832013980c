:- module(markdown, [page/2, block/4, link/2, anchor/2]).

/** <module> As much of Markdown as the manual's tests need
*/

:- use_module(library(dcg/basics)).

%!  page(?Name:atom, -Path:atom) is nondet.

page(Name, Path) :-
    source_file(page(_, _), Here),
    file_directory_name(Here, Folder),
    member(Pattern, ['README.md', 'docs/*.md']),
    atomic_list_concat([Folder, '../..', Pattern], /, Anywhere),
    expand_file_name(Anywhere, Paths),
    member(Path, Paths),
    file_base_name(Path, Base),
    file_name_extension(Stem, md, Base),
    downcase_atom(Stem, Name).

%!  block(+Path, ?Language:atom, -FirstLine:integer, -Lines:list(string)) is nondet.

block(Path, Language, FirstLine, Lines) :-
    part(Path, block(Language, FirstLine, Lines)).

%!  link(+Path, -Target:atom) is nondet.

link(Path, Target) :-
    part(Path, prose(Line)),
    sub_string(Line, _, _, After, "]("),
    sub_string(Line, _, After, 0, Rest),
    once(sub_atom(Rest, Length, _, _, ')')),
    sub_atom(Rest, 0, Length, _, Target).

%!  anchor(+Path, ?Anchor:atom) is nondet.
%
%   The name that GitHub gives to a heading.

anchor(Path, Anchor) :-
    part(Path, prose(Line)),
    string_lower(Line, Lower),
    string_codes(Lower, Codes),
    once(phrase(( "#", string(_), " ", remainder(Title) ), Codes)),
    convlist(anchor_code, Title, Kept),
    atom_codes(Name, Kept),
    Anchor = Name.

anchor_code(Code, Kept) :-
    (   memberchk(Code, ` -`)
    ->  Kept = 0'-
    ;   code_type(Code, csym),
        Kept = Code
    ).

part(Path, Part) :-
    read_file_to_string(Path, Text, [encoding(utf8)]),
    split_string(Text, "\n", "", Lines),
    parts(Lines, 1, Parts),
    member(Part, Parts).

parts([], _, []).
parts([Line|Lines], Number, [Part|Parts]) :-
    Next is Number + 1,
    (   fence(Line, Language)
    ->  (   append(Body, [Last|Rest], Lines),
            fence(Last, '')
        ->  Part = block(Language, Next, Body),
            length(Body, Length),
            After is Next + Length + 1,
            parts(Rest, After, Parts)
        ;   syntax_error(unclosed_fence(Number))
        )
    ;   Part = prose(Line),
        parts(Lines, Next, Parts)
    ).

fence(Line, Language) :-
    normalize_space(atom(Bare), Line),
    ( atom_concat('```', Language, Bare) -> true ; atom_concat('~~~', Language, Bare) ).
